import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.find.parser.wording import CUES

# Each request, and the labels of its tools and constraints. "a month" is left off.
READINGS = """
coding assistant for no more than $20/mo | at most $20
editor that won't cost more than 15 bucks | at most $15
nothing over 25 bucks, app builder | at most $25
I don't want to pay more than $10 for autocomplete | at most $10
coding agent, must not exceed $30 | at most $30
ide for less than $120 a year | under $10
$240 annually max, code review | at most $20
editor, $120 or less per year | at most $10
coding plan with a yearly budget of $120 | at most $10
ide, up to 18 dollars per user per month | at most $18
anything for at most twenty five bucks | at most $25
my budget is 30 a month, need an ide | at most $30
sub-$10 coding plan | under $10
editor <$12.50 | under $12.50
ide under 15 | under $15
$50+ coding plan | at least $50
not under $10 coding plan | at least $10
more than $10 but less than $30, editor | over $10; under $30
code assistant, 10-20 dollars | a plan between $10 and $20
ide priced between 10 and 20 | a plan between $10 and $20
editor from $1,200 to $2,400 a year | a plan between $100 and $200
chat assistant around $20 | a plan between $15 and $25
ide with a $20 plan | a plan exactly $20
llama 3 70b hosting for a team of 5 |
app builder for $0 | free
I don't want to pay, code completion | free
completely free coding agent | wholly free
command-line agent w/o subscription | on cli; wholly free
freemium code editor | freemium
paid code review | paid
ide with an enterprise plan | enterprise plan
agent with a free trial | trial plan
feel free to suggest a lock-free vector index |
free or under $10 code completion | free or under $10
cheap vector database | preferably at most $20
nothing proprietary, I need a terminal agent | open source; on cli
closed source ide | not open source
api for open source models | preferably on api
MIT, Apache or BSD rag library | MIT licence or Apache licence or BSD licence
vector db under apache 2.0 | Apache 2 licence
not GPL or AGPL vector search | not GPL licence; not AGPL licence
our legal team bans GPL and AGPL; need a sandbox | not GPL licence; not AGPL licence
no gpl, mit only agent framework | not GPL licence; MIT licence
GPL-free inference server | not GPL licence
agpl is not ok, llm tracing | not AGPL licence
neither gpl nor proprietary, editor | not GPL licence; open source
observability, open source but not agpl | open source; not AGPL licence
non-copyleft observability | not copyleft licence
wtfpl licensed editor | wtfpl licence
doesn't have to be free, code review |
paid is fine, need a vector database for linux | on linux
code review tool, open source if possible | preferably open source
ideally MIT or apache, must run on windows, coding agent | preferably MIT licence or Apache licence; on windows
editor for mac or linux | on macos or on linux
works on windows, mac and linux, free ide | on windows; on macos; on linux; free
cli agent not on windows | on cli; not on windows
web app builder for long context windows |
coding assistant, not an ide | not IDE
vector db without kubernetes | not kubernetes
no-code agent builder |
ide not exceeding $25 | at most $25
agent that quotes an excerpt under MIT | MIT licence
we're on pinecone, looking for something cheaper | like Pinecone; cheaper than Pinecone: under $50
avoid viral licenses like GPL, vector db | not GPL licence
don't show me anything proprietary, editor | open source
tracing that is free of AGPL | not AGPL licence
an open alternative to pinecone | like Pinecone; open source
editor under 20 linux | under $20; on linux
agent memory under 20 | under $20
editor for win/mac | on windows; on macos
moving away from tabnine | like Tabnine
editor made by acme | made by acme
editor not from microsoft or google | not made by Microsoft or Google
editor with prices updated since June 2026 | checked since 2026-06-01
agent checked in the last 6 months | checked since 2026-06-25
editor checked before 2026 | checked until 2025-12-31
gateway updated in april | checked since 2026-04-01 until 2026-04-30
opne source coding agnet for linxu | open source; on linux
cheeper alternitive to windsruf | like Windsurf; cheaper than Windsurf: under $20
somthing liek github copliot but fre | like GitHub Copilot; free
I love claude code but can't afford it | like Claude Code; cheaper than Claude Code: under $20
replit alternative costing less | like Replit; cheaper than Replit: under $20
half the price of cursor | like Cursor; cheaper than Cursor: at most $10
an ide that doesn't cost more than windsurf | like Windsurf; no dearer than Windsurf: at most $20
cursor that costs under $10 | like Cursor; under $10
like cursor or zed but cheaper | like Cursor; like Zed; cheaper than Zed: under $15
like cursor but cheaper than copilot | like Cursor; cheaper than GitHub Copilot: under $10; not GitHub Copilot
cheaper than aider | like Aider; cheaper than Aider, which lists no paid price: wholly free
poor man's devin | like Devin; cheaper than Devin: under $20
self-hosted pinecone | like Pinecone
cursor-like editor for linux | like Cursor; on linux
gemini cli alternative | like Gemini CLI
bolt alternative, foss | like Bolt.new; free; open source
alternatives to Continue | like Continue
help me continue my coding session |
modal dialog generator |
open source llm gateway | open source
gui for ollama | not Ollama
vector database other than pinecone, weaviate and qdrant | not Pinecone; not Weaviate; not Qdrant
like cursor but not windsurf or zed | like Cursor; not Windsurf; not Zed
Aider vs. Cline vs. Roo Code | Aider; Cline; Roo Code
continue or goose | Continue; Goose
vs code vs zed | Visual Studio Code; Zed
llamacpp versus olama | llama.cpp; Ollama
how does qdrant compare to pinecone | Qdrant; Pinecone
should I use langgraph or crewai for multi agent | LangGraph; CrewAI
is cursor cheaper than windsurf | Cursor; Windsurf
is aider open source? | Aider; open source
we can't ship GPL code, need a rag library | not GPL licence
legal won't approve AGPL; chat ui | not AGPL licence
I can't find a GPL editor | GPL licence
copyleft is a non-starter, coding agent | not copyleft licence
inference server, GPL not wanted | not GPL licence
eval library - MIT yes, Apache no | MIT licence; not Apache licence
AGPL is fine, need open source code review | open source
GPL'd editor | GPL licence
affero licensed chat app | AGPL licence
rag stack, BSD/MIT style license | BSD licence or MIT licence
business friendly license agent framework | permissive licence
OSI approved llm gateway | open source
source code must be public, coding agent | open source
app builder, $25 is too much | under $25
app builder below the $25 mark | under $25
coding plan north of $40 | over $40
editor, not a penny over $15 | at most $15
price<20 ide | under $20
ide over 5 grand | over $5,000
assistant priced from $8 up to $12 | a plan between $8 and $12
llm tracing that won't cost me a cent | free
editor with no monthly cost | wholly free
ai editor, no credit card |
i don't have a mac, i'm on linux. coding agent | on linux
coding agent that runs in my shell | on cli
anything that does what replit does without costing as much | like Replit; cheaper than Replit: under $20
we're paying for windsurf. what's cheaper? | like Windsurf; cheaper than Windsurf: under $20
windsurf but not as expensive | like Windsurf; cheaper than Windsurf: under $20
pinecone without the hefty bill | like Pinecone; cheaper than Pinecone: under $50
anything that beats cursor on price | like Cursor; cheaper than Cursor: under $20
cursor's great but $20 stings | like Cursor; cheaper than Cursor: under $20
like cursor for $20 | like Cursor; at most $20
like langfuse with cost tracking | like Langfuse
copilot without paying | like GitHub Copilot; free
windsurf knockoff that's free | like Windsurf; free
nearest open source thing to windsurf | like Windsurf; open source
terminal agent. already tried aider and cline | on cli; not Aider; not Cline
vector db, qdrant and weaviate are out | not Qdrant; not Weaviate
multi agent framework, crewai doesn't count | not CrewAI
bolt but less $$ | like Bolt.new; cheaper than Bolt.new: under $50
pinecone costs a fortune, what else | like Pinecone; cheaper than Pinecone: under $50
i'm a broke student and need code completion | free
eval framework, keep copyleft out of it | not copyleft licence
coding assistant made by jetbrains | made by JetBrains
what sets weaviate apart from qdrant | Weaviate; Qdrant
AGPL would be a problem for us, tracing | not AGPL licence
coding agent, not interested in proprietary ones | open source
cursor alternative at a quarter of the price | like Cursor; cheaper than Cursor: at most $5
tools by github | made by GitHub
tabnin vs windsurf | Tabnine; Windsurf
ide 10-20 | a plan between $10 and $20
agent for a team of 10-20 people |
free as in freedom code editor | open source
selfhosted pinecone | like Pinecone
coding agent where the cheapest paid plan is under $12 | under $12
vector db -pinecone | not Pinecone
how do replit and cursor differ | Replit; Cursor
is weaviate any better than qdrant | Weaviate; Qdrant
replit, cursor and bolt side by side | Replit; Cursor; Bolt.new
"""
CASES = [tuple(map(str.strip, line.split("|"))) for line in READINGS.strip().splitlines()]


def labels(intent):
    return [chip.label for chip in intent.chips if chip.kind not in ("feature", "category")]


@pytest.mark.parametrize(("request_", "expected"), CASES)
def test_tools_and_constraints(read, request_, expected):
    assert "; ".join(labels(read(request_))).replace(" a month", "") == expected


@pytest.mark.parametrize("request_", [request for request, _ in CASES])
def test_a_chip_reads_as_itself_so_that_it_can_be_edited(read, request_):
    for constraint in read(request_).constraints:
        if ":" not in constraint.label:
            (again,) = read(constraint.label).constraints
            assert again == constraint


@pytest.mark.parametrize(
    ("request_", "goal"),
    [
        ("vector database", "find"),
        ("which is cheaper, cursor or windsurf?", "compare"),
        ("best editor", "recommend"),
        ("what kinds of rag frameworks are there", "explore"),
        ("how much does cursor cost", "analyze"),
        ("windsurf", "analyze"),
    ],
)
def test_goals(read, request_, goal):
    assert read(request_).goal == goal


@pytest.mark.parametrize(
    "filter_",
    [
        "more than 10k stars",
        "rating above 4.5",
        "latency under 100ms",
        "99.9% uptime",
        "under 500 lines",
        "team_size > 50",
        "language:rust",
        "soc2 compliant",
        "released after 2024",
        "under $1 per million tokens",
        "under €20",
        "no docker",
        "most expensive",
    ],
)
def test_a_filter_that_cannot_be_applied_is_reported(read, filter_):
    intent = read(f"gateway, {filter_}")
    assert [note.partition("”")[0] for note in intent.unapplied] == [f"“{filter_}"]
    assert intent.confidence < 0.8


def test_the_topic_is_what_is_left(read):
    intent = read("Hi, I need a free tool for cost tracking of LLMs that runs on Linux")
    assert (intent.topic, intent.features) == ("cost tracking of llms", ("observability",))


ODD = "cursor zed or and , $ 20 1e9 0 - ( since 2026-13-45 may by on linux a:b 1,5 k+"
WORDS = [*sorted(CUES), *ODD.split()]


@given(st.text(max_size=60) | st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join))
def test_any_text_can_be_read(read, text):
    assert 0 <= read(text).confidence <= 1
