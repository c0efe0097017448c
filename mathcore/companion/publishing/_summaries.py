"""The parts of the book that are generated from the chapters' records."""

import json
import tomllib
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from markupsafe import Markup

from mathcore.companion.claims import (
    FINDING_VERDICTS,
    SOURCES,
    VERDICTS,
    Record,
    claim_name,
    revisions,
)
from mathcore.companion.publishing._provenance import provenance
from mathcore.companion.publishing._runs import ChapterRun
from mathcore.companion.publishing._statements import item_name, numbered_items, statement_anchor
from mathcore.companion.references import References
from mathcore.companion.rendering import (
    anchor,
    badge,
    reason_html,
    record_heading,
    rich_text,
    table_html,
)
from mathcore.companion.sources import PACKAGE

NOTHING = "This build reached no such verdict."
NOT_REPRODUCED = ("differs", "under-specified")


def _raw(html: str) -> str:
    return f"```{{raw}} html\n{html}\n```"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return _raw(table_html(header, rows, stacked=True))


def _source(record: Record) -> str:
    """Whose claim or erratum it is. A claim's id and an erratum's title both start with that."""
    return "regression" if record.id.lower().startswith("regression") else "dissertation"


class Summaries:
    """The scoreboard, the errata and their like, all from the same records."""

    def __init__(self, runs: list[ChapterRun], links: References) -> None:
        self._links = links
        self._runs = {run.source.name: run for run in runs}
        self._records = [record for run in runs for record in run.records]
        self._contents = tomllib.loads((PACKAGE / "companion/source_order.toml").read_text("utf-8"))
        by_id = {record.id: record for record in self._records}
        self._ids = [f"{key}/{item}" for key in SOURCES for item in self._contents["order"][key]]
        self._claims = {claim_id: by_id[claim_id] for claim_id in self._ids if claim_id in by_id}
        errata = [record for record in self._records if record.kind == "erratum"]
        self._judged = [*self._claims.values(), *errata]

    def _link(self, record: Record, text: str, target: str | None = None) -> Markup:
        return self._links.link(text, f"notebooks/{record.chapter}.html#{target or anchor(record)}")

    def _statement(self, claim: Record, name: str) -> Markup:
        return self._link(claim, name, statement_anchor(self._runs[claim.chapter], claim))

    def _claim_row(self, claim: Record, name: str) -> list[str]:
        says, verdict = rich_text(claim.title, self._links), badge(claim.verdict)
        return [self._statement(claim, name), says, self._link(claim, verdict)]

    def _chapter_heading(self, name: str) -> str:
        return f"{self._links.targets[name].name}. {self._runs[name].source.title}"

    def _entry(self, record: Record) -> str:
        """A record without its checks, to which it links."""
        heading = record_heading(record) if record.kind == "claim" else record.title
        heading = rich_text(heading, self._links)
        if record.statement:
            heading = Markup("{}. {}").format(self._links.to(record.statement), heading)
        return _raw(
            f'<div class="mathcore-record {record.verdict}">'
            f"<p>{badge(record.verdict)} <strong>{heading}</strong></p>"
            f"{reason_html(record, self._links)}<p>{self._link(record, 'See the checks')}</p></div>"
        )

    def tally(self) -> str:
        """A line for each source, which names its worst faults and counts the rest."""
        lines = []
        for source, heading in SOURCES.items():
            judged = [record for record in self._judged if _source(record) == source]
            claims = [record for record in judged if record.kind == "claim"]
            counts = Counter(claim.verdict for claim in claims)
            parts = []
            for verdict in filter(counts.get, VERDICTS):
                names = ", ".join(
                    self._statement(claim, item_name(claim.id))
                    for claim in claims
                    if claim.verdict == verdict and verdict in ("corrected", *NOT_REPRODUCED)
                )
                parts.append(f"{counts[verdict]}&nbsp;{badge(verdict)}{names and f' ({names})'}")
            others = sum(record.kind == "erratum" and bool(record.fault) for record in judged)
            more = f" Other errata: {others}." if others else ""
            lines.append(f"- **{heading}**, {len(claims)} items: {', '.join(parts)}.{more}")
        return "\n".join(lines)

    def totals(self) -> str:
        counts = Counter((_source(each), each.kind, each.verdict) for each in self._judged)

        def count(source: str, verdict: str) -> str:
            items, others = (counts[source, kind, verdict] for kind in ("claim", "erratum"))
            return Markup("{}&nbsp;+&nbsp;{}").format(items, others) if others else str(items)

        rows = [
            [badge(verdict), *(count(source, verdict) for source in SOURCES), meaning]
            for verdict, meaning in VERDICTS.items()
        ]
        return _table(["Verdict", *SOURCES.values(), "Meaning"], rows)

    def scoreboard(self) -> str:
        parts = []
        for name, run in self._runs.items():
            if claims := [record for record in run.records if record.kind == "claim"]:
                rows = [self._claim_row(claim, claim_name(claim.id)) for claim in claims]
                table = _table(["Item", "Says", "Verdict"], rows)
                parts += [f"## {self._chapter_heading(name)}", table]
        return "\n\n".join(parts)

    def source_index(self) -> str:
        rows = {key: self._claim_row(claim, item_name(key)) for key, claim in self._claims.items()}
        for key, (chapter, title) in self._contents["methods"].items():
            address = f"notebooks/{chapter}.html#{key.partition('/')[2]}"
            rows[key] = [self._links.link(item_name(key), address), title, ""]
        parts = []
        for source, heading in SOURCES.items():
            ordered = [rows[key] for key in self._ids if key in rows and key.startswith(source)]
            parts += [f"## {heading}", _table(["Item", "Says", "Verdict"], ordered)]
        return "\n\n".join(parts)

    def errata(self) -> str:
        def having(*verdicts: str) -> list[Record]:
            return [record for record in self._judged if record.verdict in verdicts]

        corrected = having("corrected")
        grave = [each for each in corrected if each.fault and each.fault.changes_conclusion]
        sections = {
            "Errors that change a conclusion": grave,
            "Other corrections": [each for each in corrected if each not in grave],
            "Statements that hold as repaired": having("holds-as-repaired"),
            "Results that we could not reproduce as described": having(*NOT_REPRODUCED),
            "Slips": having("slip"),
            "Remarks": having("computed"),
        }
        parts = [
            "\n\n".join([f"## {heading} ({len(chosen)})", *map(self._entry, chosen)])
            for heading, chosen in sections.items()
            if chosen
        ]
        return "\n\n".join(parts) or NOTHING

    def new_results(self) -> str:
        findings = [record for record in self._records if record.kind == "finding"]
        proved = [
            self._entry(each)
            for label in self._links.targets
            for each in findings
            if each.statement == label and each.verdict.startswith("proved")
        ]
        computed = [
            f"- {self._link(each, each.title)} ({self._links.targets[each.chapter].name})"
            for each in findings
            if each.verdict == "computed"
        ]
        observed = f"{badge('computed')} These rest on the cases computed, and have no proof."
        parts = ["## Theorems", *(proved or [NOTHING]), "## Observations", observed]
        return "\n\n".join([*parts, "\n".join(computed) or NOTHING])

    def revised_checks(self) -> str:
        rows = []
        for name, run in self._runs.items():
            for row, (which, change) in revisions(name).items():
                text = rich_text(which, self._links)
                for record in run.records:
                    if any(check.revised == row for check in record.every_check):
                        text = self._link(record, text)
                        break
                target = Markup('<span id="{}-{}">{}</span>').format(name, row, text)
                rows.append(
                    [target, self._links.targets[name].number, rich_text(change, self._links)]
                )
        return _table(["Check", "Chapter", "What changed, and why"], rows)


def write_summaries(runs: list[ChapterRun], root: Path, folder: Path) -> None:
    """Write the fragments that the book's pages include."""
    links = References(root, "")
    summaries = Summaries(runs, links)
    key = [[badge(name), meaning] for name, meaning in (VERDICTS | FINDING_VERDICTS).items()]
    folder.mkdir()
    for name, text in {
        "tally.txt": summaries.tally(),
        "totals.txt": summaries.totals(),
        "scoreboard.txt": summaries.scoreboard(),
        "key.txt": _table(["Badge", "Meaning"], key),
        "source-index.txt": summaries.source_index(),
        "errata.txt": summaries.errata(),
        "new-results.txt": summaries.new_results(),
        "revised-checks.txt": summaries.revised_checks(),
        "provenance.txt": provenance(runs, root),
        "numbered-items.json": json.dumps(numbered_items(runs, links)),
    }.items():
        (folder / name).write_text(text + "\n", "utf-8")
