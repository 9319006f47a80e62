"""Every analysis that applies to a comparison, on one page."""

import base64
from pathlib import Path

from advsrl.formats.files import drafted
from advsrl.pages.rendering import render
from advsrl_plugin.comparison import domain_analyses, score_analyses
from advsrl_plugin.comparison.figures import draw
from advsrl_plugin.comparison.store import Comparison

_ANALYSES = (
    score_analyses.results,
    score_analyses.precision_and_recall,
    score_analyses.complexity,
    score_analyses.sentence_length,
    score_analyses.unlabelled_amount,
    score_analyses.training,
    domain_analyses.domain_probe,
    domain_analyses.label_distribution,
    domain_analyses.clusters,
    domain_analyses.gain_by_divergence,
)


def write_report(folder: Path) -> Path:
    """Writes `report.html`, and each figure into `figures` as PDF and SVG."""
    comparison = Comparison(folder)
    sections = [analysis(comparison) for analysis in _ANALYSES]
    (figures := folder / "figures").mkdir(exist_ok=True)
    images = {}
    for section in sections:
        pdf, svg = (figures / f"{section.name}.{suffix}" for suffix in ("pdf", "svg"))
        if section.panels:
            with drafted(pdf) as pdf_draft, drafted(svg) as svg_draft:
                draw(section.panels, list(comparison.runs), [pdf_draft, svg_draft])
            images[section.name] = base64.b64encode(svg.read_bytes()).decode()
        else:
            for outdated in (pdf, svg):
                outdated.unlink(missing_ok=True)
    page = folder / "report.html"
    render("report.html", page, title=folder.resolve().name, sections=sections, images=images)
    return page
