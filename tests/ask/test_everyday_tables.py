"""A hospital, a farm, a shop and a school, asked about in plain words."""

import re

import pytest

from core.paths import SAMPLE_DATA
from tests.fakes import WordEmbedder

HOSPITAL = {
    "patients.csv": """patient_id,name,age,admitted,ward,smoker
P1,Ann Lee,34,2024-03-15,Cardiology,yes
P2,Bob Ray,91,2024-04-01,Oncology,no
P3,Cy Young,58,2024-04-20,Cardiology,no
P4,Di Moss,45,2025-03-02,Maternity,yes
P5,Ann Lee,80,2025-02-03,Oncology,no
""",
    "doctors.csv": "id,name,salary\nD1,Dr Patel,200000\nD2,Dr Kim,250000\nD3,Dr Novak,300000\n",
    "treats.csv": "source,target,relation\nD1,P1,treats\nD1,P3,treats\nD1,P4,treats\nD2,P2,treats\nD2,P5,treats\n"
    "D3,P1,referred\n",
}
FARM = {
    "cows.csv": "id,name\n1,Daisy\n2,Bella\n",
    "barns.csv": "id,name\n1,North\n2,South\n",
    "stalls.csv": "cow_id,barn_id\n1,2\n2,2\n",
    "pens.csv": "name,animals\nA,10\nB,20\nTotal,30\nAverage,15\n",
}
SHOP = {
    "products.csv": """sku,name,price,stock,organic,added
A1,Apple,0.9,100,yes,2024-01-05
A2,Pear,0.8,0,no,2024-03-01
C1,Cheese,6,12,yes,2022-02-14
""",
    "orders.csv": "order_id,customer,quantity,paid\n1001,Ann,20,yes\n1002,Bob,35,no\n1003,Ann,30,yes\n",
}
SCHOOL = {
    "pupils.csv": """id,name,date of birth,score,enrolled
S1,Ada,2012-04-02,81,2021-09-01
S2,Bo,2010-12-30,64,2023-09-01
S3,Cal,2011-01-15,92,2020-09-01
""",
    "teachers.csv": "id,name,subject,hired\nT1,Mr Hill,maths,2010-01-01\nT2,Ms Ford,art,2015-01-01\n",
    "teaches.csv": "source,target,relation\nT1,S1,teaches\nT2,S2,teaches\nT2,S3,teaches\n",
}
ANSWERS = {
    "hospital": {
        "who treats P1": "Dr Patel",
        "age of P1": 34,
        "how old is P5": 80,
        "who is older, P1 or P5": "Ann Lee (P5)",
        "list the patients": ["Ann Lee (P1)", "Ann Lee (P5)", "Bob Ray", "Cy Young", "Di Moss"],
        "patients not treated by Dr Kim": ["Ann Lee", "Cy Young", "Di Moss"],
        "who is the oldest patient": "Bob Ray",
        "who is the youngest": "Ann Lee (P1)",
        "oldest smoker": "Di Moss",
        "how many patients are older than 60": 2,
        "who was admitted last": "Di Moss",
        "who has the highest salary": "Dr Novak",
        "average salary of doctors who treat smokers": 200000,
        "average salary of doctors who don't treat smokers": 275000,
        "average salary of doctors who treat patients over 85": 250000,
        "how many non-smokers": 3,
        "doctors with no smokers": ["Dr Kim"],
        "which doctor treats the most smokers": "Dr Patel",
        "number of patients per smoker": ["no: 3", "yes: 2"],
    },
    "farm": {
        "how many cows in North": 0,
        "which barn has the most cows": "South",
        "which barn has the fewest cows": "North",
        "total animals": 30,
    },
    "shop": {
        "cheapest organic product": "Apple",
        "products with no stock": ["Pear"],
        "products out of stock": ["Pear"],
        "how many products are in stock": 2,
        "oldest product": "Cheese",
        "total quantity of paid orders": 50,
        "who has the highest quantity": "Ann",
    },
    "school": {
        "oldest pupil": "Bo",
        "who is the youngest pupil": "Ada",
        "pupils older than Cal": ["Bo"],
        "pupils older than 12": None,
        "oldest teacher": None,
        "who has the highest score": "Cal",
        "which teacher has the subject maths": "Mr Hill",
    },
}


@pytest.fixture(scope="module")
def tables(make_engine, tmp_path_factory):
    engine = make_engine(WordEmbedder(), home=tmp_path_factory.mktemp("home"))
    for collection, files in zip(ANSWERS, (HOSPITAL, FARM, SHOP, SCHOOL), strict=True):
        folder = tmp_path_factory.mktemp(collection)
        for name, content in files.items():
            (folder / name).write_text(content)
        engine.import_files(folder, collection=collection)
    return engine


@pytest.mark.parametrize(("collection", "question"), [(name, q) for name, some in ANSWERS.items() for q in some])
def test_answers(tables, collection, question):
    answer = tables.ask(question, collection)
    assert answer.value == ANSWERS[collection][question], (answer.answer, answer.understood)


def test_a_shared_name_gets_a_notice(tables):
    (notice,) = tables.ask("who treats Ann Lee", "hospital").notices
    assert "Ann Lee (P1) and Ann Lee (P5)" in notice


def test_a_users_synonym_comes_before_plain_english(engine, load):
    ask = load(HOSPITAL)
    engine.graph.save_synonyms("highest age = oldest\nlowest age = newest\n")
    assert [ask(f"who is the {word} patient").value for word in ("oldest", "newest")] == ["Bob Ray", "Ann Lee (P1)"]


def test_the_documented_examples_work_on_the_sample(graphs):
    page = (SAMPLE_DATA.parent / "docs" / "ask.md").read_text(encoding="utf-8")
    rows = page.partition("| Kind | Example |\n|---|---|\n")[2].partition("\n\n")[0].splitlines()
    questions = [question.strip() for row in rows for question in row.split("|")[2].split(";")]
    questions += re.findall(r'planscope ask "(.+?)"(?! --collection houses)(?= |$)', page)
    declined = [q for q in questions if graphs.ask(q, "graph").status not in ("answered", "described")]
    assert declined == ["number of books per genre"]
