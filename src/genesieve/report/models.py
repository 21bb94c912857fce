"""A study's final models, as the files that `predict` reads."""

from pathlib import Path

from genesieve.data.matching import Genes
from genesieve.prediction.final_model import FinalModel
from genesieve.report.formats.writers import free_stem
from genesieve.report.study import StudyResults


def write_models(study: StudyResults, folder: Path) -> dict[str, tuple[str, bool]]:
    """Returns each recommended one's path in `folder`, and whether it holds training values, by dataset."""
    stems, recommended = set[str](), {}
    for dataset, scores in study.scores.items() if study.spec.task.saves_models else ():
        if not (answer := scores.answer):
            continue
        genes, names = Genes.of(study.datasets[dataset], study.symbols(dataset)), set[str]()
        stem = free_stem(dataset, stems)
        for method, result in study.results_on(dataset).items():
            if not result.model or study.spec.methods[method].control:
                continue
            chosen = answer.recommends and method == answer.method
            model = FinalModel.of(
                result.model,
                genes,
                result.sharpness,
                dataset=dataset,
                method=method,
                parameters=result.points[scores.final_point(method)],
                finding=answer.finding,
                recommended=chosen,
                metric=answer.metric,
                held_out=(answer.score if chosen else result.held_out[answer.metric])[:3],
            )
            path = f"models/{stem}.json" if chosen else f"models/{stem}/{free_stem(method, names)}.json"
            model.save(folder / path)
            if chosen:
                recommended[dataset] = path, model.holds_training_values
    return recommended
