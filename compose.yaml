# One Elasticsearch node on the free licence, for trying Planscope and for its tests. It has no security, so it is
# published on loopback alone.
#
#   docker compose up --wait
#   PLANSCOPE_TEST_ELASTICSEARCH_URL=http://127.0.0.1:9200 pytest -m server
services:
  elasticsearch:
    image: elasticsearch:${ELASTICSEARCH_VERSION:-9.2.0}
    environment:
      discovery.type: single-node
      xpack.security.enabled: "false"
      xpack.license.self_generated.type: basic
      ES_JAVA_OPTS: -Xms1g -Xmx1g
    ports:
      - 127.0.0.1:9200:9200
    volumes:
      - data:/usr/share/elasticsearch/data
    healthcheck:
      test: [CMD, curl, --silent, --fail, "http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow&timeout=2s"]
      interval: 5s
      retries: 36

volumes:
  data:
