# The words that Planscope knows for platforms, licences, categories and features. A catalogue's own values and
# tags are known without being listed here. Word endings, letter case and hyphens don't matter.
version: 1

# `says` makes a hard constraint and `hints` a preference. A tool in one of `categories` counts as on the platform.
platforms:
  windows: {says: [windows, win10, win11, win32]}
  macos: {says: [macos, mac os, mac, macs, macbook, osx, os x, imac, apple silicon]}
  linux: {says: [linux, ubuntu, debian, fedora, nixos, arch linux, archlinux, arch user, on arch, centos, rhel, manjaro, pop os,
                 opensuse]}
  cli: {says: [cli, clis, terminal, terminals, command line, cmd line, tui, in my shell, in the shell,
               from the shell, from bash, console based, in the console, shell based], categories: [CLI]}
  android: {says: [on android, for android, android app]}
  ios: {says: [on ios, for ios, ios app, iphone, ipad]}
  desktop: {says: [desktop]}
  web:
    says: [web based, browser based, web version, web platform, runs on the web, available on the web, on web, for web]
    hints: [in the browser, in a browser, in my browser, on the web, web ui, web interface]
  api:
    says: [with an api, with api, has an api, have an api, via api, via an api, as an api, api access, api platform]
    hints: [api]

# Names for groups of licence families.
licences:
  permissive: [MIT, Apache, BSD, ISC, PostgreSQL, Unlicense, Zlib, CC0]
  copyleft: [GPL, AGPL, LGPL, MPL, EPL, SSPL]

# Other names for a tool.
aliases:
  Visual Studio Code: [vscode, vs code]
  GitHub Copilot: [copilot]

categories:
  IDE: [ide, editor, code editor]
  Extension: [extension, plugin, plug in, add on]
  Framework: [framework, library, lib, sdk, toolkit, package]
  Database: [database, db, datastore]
  Runtime: [runtime, inference engine, inference server]
  API: [provider, hosted model]

# A request wants a feature, and a tool has it, if its text holds the feature's name or a phrase in `says`.
# `means` is searched as a paraphrase of the request.
features:
  coding agent:
    means: AI coding agent that writes, edits and fixes code in a repository
    says: [coding assistant, code assistant, code agent, programming assistant, pair programmer, pair programming,
           agentic coding, multi file edit, ai coder]
  code completion:
    means: AI code completion and inline suggestions in the editor
    says: [autocomplete, auto complete, autocompletion, tab completion, code suggestion, inline suggestion, next edit]
  code editor:
    means: AI-powered code editor and IDE
    says: [ai editor, ai ide, native ide, agentic ide, text editor]
  code review:
    means: Automated AI code review of pull requests
    says: [review code, pr review, pull request review, review pr, review prs, review pull request, review bot,
           merge request, code quality, code diff]
  security scanning:
    means: Static analysis that finds security vulnerabilities in code
    says: [vulnerability, vuln, sast, static analysis, security analysis, security issue, application security,
           security bug, security hole, code scanning, security scanner]
  test generation:
    means: Generates and runs unit tests for code
    says: [unit test, generate test, write test, test coverage, e2e test]
  commit messages:
    means: Writes git commit messages with AI
    says: [git message, write commit, changelog]
  autonomous engineer:
    means: Autonomous software engineer that resolves issues in the background and opens pull requests
    says: [software engineer, swe, ticket, github issue, issue fixing, resolve issue, fix issue, background agent,
           autonomous coding, cloud agent, open pull request, open pr]
  parallel agents:
    means: Run and manage many coding agents in parallel in git worktrees
    says: [agent in parallel, parallel coding agent, parallel execution, worktree, several agent at once,
           multiple coding agent, kanban, parallel session]
  app builder:
    means: Builds and deploys full-stack web apps and UI from a text prompt
    says: [app generation, website builder, site builder, vibe coding, full stack app, build web app, prompt to app,
           landing page, ui component, generate ui, build website, make website,
           create website, ui prototyping, deploy web app]
  shell assistant:
    means: AI assistant in the terminal that suggests and runs shell commands
    says: [shell, bash, zsh, tmux, terminal command]
  codebase context:
    means: Indexes or packs a code repository to give an LLM context
    says: [codebase search, code search, code context, pack repository, whole repo, entire repo, entire repository,
           code knowledge graph, code understanding, understand codebase, semantic code]
  spec-driven:
    means: Spec-driven development with plans and rules for coding agents
    says: [spec, prd]
  vs code: {means: Extension for VS Code, says: [vscode, visual studio code]}
  jetbrains: {means: Plugin for JetBrains IDEs such as IntelliJ, says: [intellij, pycharm, webstorm, goland]}
  vim: {means: AI plugin for Vim and Neovim, says: [neovim, nvim]}
  notebooks: {means: AI in Jupyter data science notebooks, says: [jupyter, jupyterlab, data science]}
  cloud workspace:
    means: Cloud development environment in the browser
    says: [cloud ide, cloud development environment, remote development, dev environment, online ide]
  agent framework:
    means: Framework and SDK for building LLM applications and AI agents
    says: [agent sdk, agent library, agent toolkit, build agent, build ai agent, llm framework, llm library,
           llm application, llm powered application, ai application, agentic framework, tool calling]
  multi-agent:
    means: Multi-agent orchestration framework where teams of agents collaborate
    says: [multiagent, agent team, team of agent, swarm, agent orchestration, orchestrate agent, agent collaborate,
           multiple agent]
  visual builder:
    means: Visual low-code builder for AI agents and automated workflows
    says: [drag and drop, no code, nocode, low code, visual workflow, workflow builder, flow builder, build visually, visual editor,
           workflow automation, automate workflow, without coding, node based]
  memory:
    means: Long-term memory layer for AI agents
    says: [remember, forget, persistent memory, long term memory, agent memory, memory layer, memory management]
  structured output:
    means: Structured, typed and validated outputs from LLMs
    says: [json, schema, type safe, typed output, pydantic, structured data, structured extraction]
  prompt management:
    means: Manage, version and optimise prompts
    says: [prompt engineering, prompt version, version prompt, prompt optimization, optimize prompt, optimise prompt]
  mcp: {means: Model Context Protocol (MCP) servers and tools, says: [model context protocol]}
  browser automation:
    means: Agent that controls a web browser or computer
    says: [browser agent, computer use, control browser, use browser, automate browser, gui agent, web automation]
  web scraping:
    means: Crawls and scrapes websites into clean Markdown for LLMs
    says: [scrape, scraper, crawl, crawler, web page, url, website to markdown]
  research:
    means: Deep research agent that searches the web and writes cited reports
    says: [deep research, answer engine, research agent, research assistant]
  voice: {means: Realtime voice and speech AI agents, says: [speech, audio, text to speech, transcription]}
  image generation: {means: Generates images and video with AI models, says: [generate image, text to image, diffusion]}
  sandbox:
    means: Secure isolated sandbox for running AI-generated code
    says: [microvm, isolated, untrusted code, code execution, execute code, safely, secure runtime]
  guardrails:
    means: Guardrails and red teaming against prompt injection and data leaks
    says: [prompt injection, jailbreak, red team, pii, redact, moderation]
  observability:
    means: LLM observability platform for tracing, monitoring and cost tracking
    says: [tracing, monitor, telemetry, opentelemetry, cost tracking, track cost, token usage, token spend, logging,
           llm cost, spending, spend, llmops]
  evaluation:
    means: Evaluate and test LLM prompts and applications
    says: [eval, llm testing, test prompt, regression test, hallucination, hallucinate, make things up,
           llm as judge]
  gateway:
    means: LLM gateway and proxy that routes one API to many model providers
    says: [llm proxy, model router, llm router, unified api, one api, single api, aggregator, failover, fallback,
           load balancing, route request, switch provider]
  hosted inference:
    means: Hosted inference API for language models with per-token pricing
    says: [inference provider, inference api, inference platform, llm api, model api, llm provider, model provider,
           per token, fast inference]
  coding plan:
    means: AI coding subscription plan with access to models
    says: [coding subscription, token plan, subscription plan]
  gpu cloud:
    means: Serverless GPU cloud for deploying and training models
    says: [serverless gpu, rent gpu, cloud gpu, gpu rental, ml infra, gpu orchestration, gpu instance]
  model serving:
    means: High-throughput LLM inference and serving engine for production
    says: [inference server, serving engine, inference engine, serve model, serve llm, llm serving, host llm,
           host model, deploy model, deploy llm, throughput]
  local inference:
    means: Run open LLMs locally and offline on your own computer
    says: [local llm, local model, locally, offline, local ai, laptop, air gapped, gguf, own machine, own hardware,
           without internet, consumer hardware, apple silicon]
  edge devices:
    means: On-device model inference for mobile and edge hardware
    says: [device, edge, mobile, phone, smartphone, android, ios, iphone, raspberry pi, iot, microcontroller]
  fine-tuning: {means: Fine-tune and train language models, says: [finetune, lora, train model, model training]}
  kubernetes: {means: Kubernetes-native deployment on a cluster, says: [k8s, helm, gpu cluster]}
  self-hosted:
    means: Open-source and self-hosted on your own servers
    says: [self hostable, selfhost, prem, premise, own server, own infrastructure, host myself]
  chat assistant:
    means: AI chat assistant with a chat interface for language models
    says: [chatbot, chat interface, chat ui, chat app, ai chat, chat client, chat frontend, conversational ai]
  rag:
    means: Retrieval-augmented generation (RAG) framework over documents
    says: [retrieval augmented, graphrag]
  document chat:
    means: Private question answering and chat over your own documents and knowledge base
    says: [document q, question answering, knowledge base, chat with document, chat with doc, chat with pdf,
           chat with file, private knowledge, private document, document rag, wiki, company doc, internal doc]
  document parsing:
    means: Parses and converts PDFs and documents to Markdown for LLMs
    says: [pdf, ocr, parse document, document conversion, document extraction, document processing, docx,
           table extraction, extract table]
  chunking: {means: Splits text into chunks for RAG, says: [text splitter, split text, split document]}
  knowledge graph: {means: Knowledge graph and graph-based RAG, says: [graph rag, graphrag, graph based rag, graph database]}
  vector database:
    means: Vector database for storing embeddings and similarity search
    says: [vector db, vectordb, vector store, vector search, vector index, similarity search, nearest neighbor,
           nearest neighbour, ann, store embedding, semantic search, vector similarity]
  text search:
    means: Full-text and hybrid search engine
    says: [full text, keyword search, hybrid search, bm25, typo tolerant, site search]
  embedding models: {means: Embedding and reranking models, says: [embedding api, embedding server, rerank, reranker]}
  postgres: {means: Extension for PostgreSQL, says: [postgresql, pg]}
  python: {means: Python library}
  typescript: {means: TypeScript and JavaScript library, says: [javascript, js, ts, nodejs, react]}
  java: {means: Java library for the JVM, says: [jvm, kotlin, spring]}
  golang: {means: Library written in Go, says: [go library, go framework, go sdk, go based, written in go]}
  rust: {means: Written in Rust}
  dotnet: {means: Library for .NET and C#, says: [csharp, net]}
  ruby: {means: Ruby library, says: [rails]}
