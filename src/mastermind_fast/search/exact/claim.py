"""What a search has shown, in one sentence."""

from dataclasses import replace

from ...checker.reading import shown
from ...errors import plural
from ...model.history import narrow
from ...model.problem import Problem
from ...model.rules import AVERAGE, OBJECTIVES, TAIL, WORST
from ...model.tree import GameTree

_MEASURES = {AVERAGE: "total", WORST: "worst case", TAIL: "count of secrets that need the worst case"}
_WEIGHTED = _MEASURES | {AVERAGE: "weighted total", TAIL: "mass of secrets that need the worst case"}


def with_claim(
    played: GameTree, problem: Problem, objective: int, max_guesses: int | None = None
) -> GameTree:
    """The claim names the objective, its proven value or bound, and every limit that this rests on."""
    spec, secrets = problem.spec, sum(played.distribution)
    is_listed = spec.definition.secrets or secrets < len(narrow(spec, problem.history))
    rows = (
        f"{shown(spec.codebook.text(guess))}:{shown(spec.scoring.short(id_))}"
        for guess, id_ in problem.history
    )
    opening = ", ".join(shown(spec.codebook.text(guess)) for guess in problem.opening)
    later = " after the opening" if opening else ""  # which is played as given
    limits = [
        f"after {', '.join(rows)}" if problem.history else "",
        f"for a list of {plural(secrets, 'secret')}" if is_listed else "",
        f"with the opening {opening}" if opening else "",
        f"guessing only candidates{later}" if problem.consistent else "",
        f"in hard mode{later}" if problem.hard else "",
        f"within {plural(max_guesses, 'guess')}" if max_guesses else "",
    ]
    measure = (_MEASURES if spec.weights is None else _WEIGHTED)[objective]
    least = f"least {measure} is {played.lower_bound}"
    verdict = f"Proven: the {least}" if played.proven else f"Not proven to be the best. The {least} or more"
    name = next(name for name, number in OBJECTIVES.items() if number == objective)
    return replace(played, objective=name, claim=", ".join([verdict, *filter(None, limits)]) + ".")
