"""What the built pages say: numbers, links, counts, and how to install the package."""

import json
import re
import runpy
import tomllib
import zipfile

import pytest

from mathcore.companion.claims import Fault, Record, ledger, revisions
from mathcore.companion.publishing import _installing as installing
from mathcore.companion.publishing import build
from mathcore.companion.publishing._runs import ChapterRun
from mathcore.companion.publishing._summaries import Summaries
from mathcore.companion.references import ROLE, References
from mathcore.companion.sources import PACKAGE, book_root, chapter_names, read_chapter, read_script
from mathcore.simulation import Workers

ROOT = book_root()
NUMBERED = """
# %% [markdown]
# ```{prf:lemma} Halving
# :label: lemma-halving
# It can be undone.
# ```
#
# $$ a = b $$ (halves)
#
# See {prf:ref}`lemma-halving`, {eq}`halves`, {numref}`figure-halves` and {doc}`first`.

# %%
from matplotlib.figure import Figure
from mathcore.companion.outputs import show

# %% tags=["hide-input"]
show(Figure(), caption="Nothing.", alt='A "blank" frame.', label="figure-halves")

# %% tags=["hide-input"]
record = dict(kind="finding", id="Even", chapter="second", title="Even", verdict="proved")
record |= dict(statement="lemma-halving", note="For $n > 1$.")
display({"text/html": ""}, metadata={"mathcore_record": record}, raw=True)
"""


def test_our_results_are_numbered_described_and_linked(small_book, tmp_path):
    with (small_book / "notebooks" / "second.py").open("a", encoding="utf-8") as script:
        script.write(NUMBERED)
    front = "# Front\n\n{prf:ref}`lemma-halving`\n\n```{include} generated/new-results.txt\n```\n"
    (small_book / "book" / "index.md").write_text(front, "utf-8")
    build(small_book, tmp_path / "out", Workers(1))
    html = tmp_path / "out" / "html"
    page = (html / "notebooks" / "second.html").read_text("utf-8")
    links = re.findall(r'<a href="../notebooks/(\w+).html#?([\w-]*)">([^<]+)</a>', page)
    assert links[:4] == [
        ("second", "lemma-halving", "Lemma 2.A"),
        ("second", "equation-halves", "(2.a)"),
        ("second", "figure-halves", "Figure 2.A"),
        ("first", "", "Chapter 1"),
    ]
    assert all(f'id="{anchor}"' in page for _, anchor, _ in links[:3])
    assert '"caption-number">Lemma 2.A ' in page
    assert '"eqno">(2.a)' in page
    assert "<b>Figure 2.A.</b> Nothing." in page
    assert 'src="../figures/figure-halves.png" alt="A &quot;blank&quot; frame."' in page
    assert (html / "figures" / "figure-halves.png").read_bytes().startswith(b"\x89PNG")
    assert 'href="../_listings/companion.outputs.html"' in page
    assert "show_caption" in (html / "_listings" / "companion.outputs.html").read_text("utf-8")
    assert page.count("Show the code") == 1
    assert '<a href="#finding-even"><span class="verdict proved">' in page
    index = (html / "index.html").read_text("utf-8")
    assert index.count('href="notebooks/second.html#lemma-halving"') == 2
    assert "tex-chtml.js" in index


def test_the_front_page_the_scoreboard_and_the_errata_count_alike(small_book):
    def record(kind, name, verdict):
        fault = Fault(verdict, "", "", "") if verdict in ("slip", "corrected") else None
        return Record(kind, name, "first", name, verdict, fault=fault)

    records = [
        record("claim", "dissertation/theorem-9", "corrected"),
        record("claim", "dissertation/theorem-4", "corrected"),
        record("claim", "dissertation/lemma-7", "holds-as-repaired"),
        record("claim", "dissertation/lemma-3", "slip"),
        record("erratum", "Regression paper, Section 6: the units", "slip"),
    ]
    run = ChapterRun(read_chapter("first", small_book), {}, None, records)
    summaries = Summaries([run], References(small_book, ""))

    def words(html):
        return " ".join(re.sub(r"</?(a|span)\b[^>]*>", "", html).replace("&nbsp;", " ").split())

    assert words(summaries.tally()).startswith(
        "- **Dissertation**, 4 items: 1 holds as repaired, 1 slip, "
        "2 corrected (Theorem 4, Theorem 9). - **Regression paper**"
    )
    assert summaries.tally().endswith("Other errata: 1.")
    assert re.search(r">slip</td><td[^>]*>1</td><td[^>]*>0 \+ 1<", words(summaries.totals()))
    assert re.findall(r"## .* \((\d)\)", summaries.errata()) == ["2", "1", "2"]


def test_the_sources_order_lists_each_claim_once():
    contents = tomllib.loads((PACKAGE / "companion" / "source_order.toml").read_text("utf-8"))
    listed = [f"{source}/{item}" for source, items in contents["order"].items() for item in items]
    assert sorted(listed) == sorted([*ledger(), *contents["methods"]])


def test_every_reference_in_a_chapter_leads_somewhere():
    known = {*References(ROOT).targets, *(page.stem for page in (ROOT / "book").glob("*.md"))}
    for name in chapter_names(ROOT):
        script = read_script(name, ROOT)
        cited = {label for _, label in ROLE.findall(script.replace("}}`", "}`").replace("{{", "{"))}
        assert cited | set(re.findall(r'statement="([\w-]+)"', script)) <= known, name


def test_each_statement_of_ours_has_a_finding_that_says_whether_it_is_proved():
    for label, target in References(ROOT).targets.items():
        if target.name.startswith(("Theorem", "Lemma", "Proposition", "Corollary")):
            assert f'statement="{label}"' in read_script(target.chapter, ROOT)


def test_each_revised_check_has_its_row_and_each_row_its_check():
    for name in chapter_names(ROOT):
        marked = re.findall(r'revised\(\s*"([\w-]+)"', read_script(name, ROOT))
        assert set(marked) == set(revisions(name)), name


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (r"a \le b + c", [r"a \le{}", " b +{}", " c"]),
        (r"\frac{a + b}{(c = d)} \left| e + f \right|", None),
        (r"[0, 1) \top x^+ \leftarrow y", None),
    ],
)
def test_a_formula_breaks_only_outside_brackets(formula, expected):
    pieces = runpy.run_path(ROOT / "book" / "_extensions" / "formulas.py")["pieces"]
    assert list(pieces(formula)) == (expected or [formula])


def test_the_wheel_holds_the_package_and_the_chapters(tmp_path):
    names = zipfile.ZipFile(tmp_path / installing.build_wheel(ROOT, tmp_path)).namelist()
    wanted = {"mathcore/companion/source_order.toml", "mathcore/_book/notebooks/known-curve.py"}
    assert wanted <= set(names)


def test_an_address_is_used_only_if_it_is_given(monkeypatch):
    for variable in (installing.SITE, installing.REPOSITORY):
        monkeypatch.delenv(variable, raising=False)
    config = {"html": {}, "launch_buttons": {}}
    installing.link_repository(config)
    local = installing.install_text("m.whl", "../")
    assert "http" not in local + json.dumps(config)
    assert 'href="../m.whl"' in local
    assert 'pip install "m.whl[book,lab]"' in local

    monkeypatch.setenv(installing.SITE, "https://example.org/book/")
    monkeypatch.setenv(installing.REPOSITORY, "https://example.org/code")
    installing.link_repository(config)
    assert config["repository"]["url"] == "https://example.org/code"
    assert "@ https://example.org/book/m.whl" in installing.install_text("m.whl", "../")
