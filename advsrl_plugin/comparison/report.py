"""Every analysis that applies to a comparison, on one page."""

import base64
from collections.abc import Sequence
from pathlib import Path

from advsrl.errors import one_of
from advsrl.formats.files import drafted
from advsrl.pages.rendering import render
from advsrl_plugin.comparison import audits, domain_analyses, score_analyses
from advsrl_plugin.comparison.figures import draw
from advsrl_plugin.comparison.sections import Section
from advsrl_plugin.comparison.store import Comparison
from advsrl_plugin.comparison.tables import write_table
from advsrl_plugin.comparison.verdicts import cautions, verdicts


def write_report(folder: Path, gap_from: str | None = None) -> Path:
    """Writes `report.html`, its `figures` as PDF and SVG, and its `tables` as LaTeX and CSV."""
    comparison = Comparison(folder)
    if gap_from is not None:
        one_of(gap_from, comparison.tests, "--gap-from")
    sections = [
        score_analyses.results(comparison),
        score_analyses.gap_between_tests(comparison, gap_from),
        score_analyses.precision_and_recall(comparison),
        score_analyses.complexity(comparison),
        score_analyses.sentence_length(comparison),
        score_analyses.unlabelled_amount(comparison),
        score_analyses.training(comparison),
        domain_analyses.domain_probe(comparison),
        domain_analyses.label_distribution(comparison),
        domain_analyses.clusters(comparison),
        domain_analyses.gain_by_divergence(comparison),
        audits.shared_sentences(comparison),
        audits.code_and_versions(comparison),
    ]
    warnings = list(cautions(comparison.summary))
    _write_tables(sections, warnings, folder / "tables")
    render(
        "report.html",
        page := folder / "report.html",
        title=folder.resolve().name,
        verdicts=verdicts(comparison.summary, folder),
        has_several_seeds=comparison.has_several_seeds,
        cautions=warnings,
        sections=sections,
        images=_write_figures(sections, list(comparison.runs), folder / "figures"),
    )
    return page


def _write_figures(
    sections: Sequence[Section], variants: list[str], folder: Path
) -> dict[str, str]:
    """Returns each SVG in base64."""
    folder.mkdir(exist_ok=True)
    images = {}
    for section in sections:
        pdf, svg = (folder / f"{section.name}.{suffix}" for suffix in ("pdf", "svg"))
        if section.panels:
            with drafted(pdf) as pdf_draft, drafted(svg) as svg_draft:
                draw(section.panels, variants, [pdf_draft, svg_draft])
            images[section.name] = base64.b64encode(svg.read_bytes()).decode()
        else:
            for outdated in (pdf, svg):
                outdated.unlink(missing_ok=True)
    return images


def _write_tables(sections: Sequence[Section], warnings: list[str], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    tables = {
        s.stem(caption): (table, s.cautions.get(caption))
        for s in sections
        for caption, table in s.tables.items()
    }
    names = {section.name for section in sections}
    for file in [*folder.glob("*.tex"), *folder.glob("*.csv")]:
        if file.stem.partition("-")[0] in names and file.stem not in tables:
            file.unlink()  # it is of a test set or variant that the comparison no longer has
    for stem, (table, caution) in tables.items():
        comments = [*warnings, caution] if caution else warnings
        write_table(table, folder / f"{stem}.tex", folder / f"{stem}.csv", comments)
