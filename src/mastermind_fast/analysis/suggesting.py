"""One guess, on any board."""

import logging

from .. import checks
from ..game import Game, spec_of
from ..model.hard_mode import check_hard
from ..model.history import History, parse_history
from ..model.problem import check_seed, set_problem
from ..model.rules import SAMPLED, Rule, check_any_rule
from ..model.spec import GameSpec
from ..play.assistant import default_rule
from ..search.greedy.builder import choose
from ..search.sampling.drawing import NONE_FOUND
from ..search.sampling.rule import Sampled


def suggest(
    game: Game,
    history: History = (),
    rule: Rule | None = None,
    *,
    consistent: bool = False,
    hard: bool = False,
    seed: int = 0,
) -> str:
    """The guess to play after `history`.

    With no `rule`, it is that of "expected-guesses" on a small game, and that of "sampled" on a large one.
    """
    spec = spec_of(game)
    rule, seed = rule_for(spec, rule), check_seed(seed)
    if rule != SAMPLED:
        problem, position = set_problem(spec, history, consistent=consistent, hard=hard)
        return spec.codebook.text(choose(problem, position, rule, seed))
    player = Sampled(spec, seed, checks.flag(consistent, "consistent"), check_hard(spec, hard))
    guess, draws = player.choose(parse_history(spec, history))
    if not draws.fit:
        logging.getLogger("mastermind_fast").warning(f"The guess splits codes that nearly fit: {NONE_FOUND}.")
    return spec.codebook.text(guess)


def rule_for(spec: GameSpec, rule: Rule | None) -> Rule:
    """A user's rule, or the default."""
    return default_rule(spec) if rule is None else check_any_rule(rule)
