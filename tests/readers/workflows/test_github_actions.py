from core.readers.draft import read_draft
from tests.readers.files import records, zipped

RELEASE = """# Copyright 2026 Acme

# Builds the wheel and puts it on the package index.
name: Release
on:
  push: {tags: ["v*"]}
  schedule: [{cron: "0 3 * * 1"}]
  workflow_dispatch:
    inputs:
      version: {required: true}
      dry: {type: boolean}
jobs:
  publish:
    needs: [build, test]
    uses: ./.github/workflows/upload.yml
    secrets: {token: "${{ secrets.INDEX_TOKEN }}"}
  test:
    name: Test (${{ matrix.os }})
    needs: build
    runs-on: ubuntu-latest
    steps:
      - run: |
          pytest -q
          echo PRIVATE
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - {name: Build the wheel, run: python -m build, env: {KEY: PRIVATE}}
"""


def test_jobs_come_after_those_that_they_need():
    (found,) = records("release.yml", RELEASE)
    assert [job["title"] for job in found["steps"]] == ["Build", "Test", "Publish"]
    assert [step["title"] for step in found["steps"][0]["steps"]] == ["actions/checkout", "Build the wheel"]
    assert found["trigger"] == "push (v*), schedule (0 3 * * 1) or workflow dispatch"
    assert (found["inputs"], found["credential_types"]) == (["version"], ["INDEX_TOKEN"])
    assert found["description"].startswith("Builds the wheel and puts it on the package index. Build: Build the wheel.")
    assert "PRIVATE" not in str(found)


def test_a_repository_gives_its_workflows_and_nothing_else_that_is_hidden():
    files = {"repo/.github/workflows/release.yml": RELEASE, "repo/.github/other.yml": RELEASE + " "}
    draft = read_draft([("repo.zip", zipped(files))])
    assert ([one.id for one in draft.update(None).documents], draft.skipped) == (["release"], [])
