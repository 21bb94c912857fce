"""Everything that is written for a discovery study: its files, and its section of the page."""

import json
from pathlib import Path

from genesieve.data.matching import Genes
from genesieve.files import write_text
from genesieve.report.blocks import Block, Blocks, Item
from genesieve.report.discovery import figures, tables
from genesieve.report.discovery.flat_files import write_flat_files
from genesieve.report.discovery.sentences import data_words, methods_paragraph, support_words, verdict_words
from genesieve.report.discovery.study import DiscoveryResults, Subtyped
from genesieve.report.formats.writers import free_stem, write_tables
from genesieve.report.references import Citations
from genesieve.report.words import wrapped
from genesieve.tasks.discovery.cohort import Cohort
from genesieve.tasks.discovery.model import subtype_model

MOST_TOLD = 3
"""With more datasets, the page leads with their table alone."""


def build_study(study: DiscoveryResults, folder: Path, section: Path) -> None:
    spec, blocks, stems = study.spec, Blocks(folder, ""), set[str]()
    cards = [_card(own, blocks, _write_model(own, folder, stems)) for own in study.datasets]
    details = {own.name: _details(own, blocks) for own in study.datasets}
    lines = [f"{name}: not run. {reason}" for name, reason in study.sources.not_run.items()]
    lead, datasets, parts = [], [], {}
    if len(cards) == 1:
        (parts,) = details.values()
    elif cards:
        lead = blocks.add([tables.answers_table(study)])
        datasets = [
            {
                "title": own.name,
                "n_notices": len(own.data.notes),
                "card": card,
                "blocks": [block for part in details[own.name].values() for block in part],
            }
            for own, card in zip(study.datasets, cards, strict=True)
        ]
    parts["What was not run, and why"] = blocks.add([tables.not_run_table(study)])

    write_flat_files(study, folder)
    write_tables(blocks.tables, None, folder / "tables")
    citations, told = (
        Citations(),
        [f"{card['title']}: {card['verdict']}" for card in cards] if datasets else [],
    )
    content = {
        "name": spec.name,
        "title": spec.title or ("Discovery" if spec.name == spec.task.name else f"{spec.name}: discovery"),
        "recommends": False,
        "has_no_intervals": True,
        "warnings": [],
        "headlines": lines + (told if len(told) <= MOST_TOLD else []),
        "cards": [] if datasets else cards,
        "lead": lead,
        "parts": {title: own for title, own in parts.items() if own},
        "datasets": datasets,
        "dataset_contents": "its subtypes",
        "choices": [],
        "paragraph": methods_paragraph(study, citations),
        "cite": list(citations.keys),
        "checksums": study.sources.checksums,
        "terminal": wrapped([*lines, *told]),
        "last_words": [],
    }
    write_text(section, json.dumps(content))


def _write_model(own: Subtyped, folder: Path, stems: set[str]) -> str | None:
    """Returns its path in `folder`, if it is recommended."""
    if not own.has_subtypes:
        return None
    cohort, path = Cohort.of(own.data, own.spec.steps), f"models/{free_stem(own.name, stems)}.json"
    model = subtype_model(own.name, own.found, cohort, Genes.of(own.data, own.symbols))
    model.save(folder / path)
    return path if model.about["recommended"] else None


def _card(own: Subtyped, blocks: Blocks, model: str | None) -> Block:
    """The answer on one dataset, with what a reader needs beside it."""
    items: list[Item] = [tables.subtypes_table(own), figures.evidence_figure(own)]
    items += [figures.embedding_figure(own), figures.markers_figure(own)]
    items += [figures.consensus_figure(own), figures.survival_figure(own)]
    return {
        "title": own.name,
        "finding": own.found.finding,
        "data": data_words(own),
        "verdict": verdict_words(own),
        "support": support_words(own),
        "blocks": blocks.add(items, own.name),
        "lists": {
            f"Subtype {subtype}": [own.gene_name(marker.gene) for marker in listed]
            for subtype, listed in own.markers.items()
        },
        "model": (model, min(own.sizes) == 1) if model else None,
    }


def _details(own: Subtyped, blocks: Blocks) -> dict[str, list[Block]]:
    parts: dict[str, list[Item]] = {}
    if own.has_subtypes:
        parts["Each sample's subtype"] = [tables.assignments_table(own)]
        parts["Markers, and what they are known for"] = [tables.markers_table(own), tables.terms_table(own)]
        parts["Annotations and survival"] = [tables.associations_table(own), tables.survival_table(own)]
    parts["The evidence for k"] = [tables.evidence_table(own)]
    parts["The methods and their agreement"] = [tables.agreement_table(own), tables.stability_table(own)]
    parts["Notices about the data"] = [tables.notices_table(own)]
    return {title: blocks.add(items, own.name) for title, items in parts.items()}
