"""The examples for TRL, called as its `GRPOTrainer` calls them."""

import runpy
from itertools import compress

import pytest
from support import ROOT

import mastermind_fast as mm

RECIPE = runpy.run_path(str(ROOT / "examples" / "grpo.py"))


def rewards(rows, replies):
    columns = {key: [row[key] for row in rows] for key in rows[0] if key != "prompt"}
    return RECIPE["information"](
        prompts=[row["prompt"] for row in rows],
        completions=[[{"role": "assistant", "content": reply}] for reply in replies],
        completion_ids=[[0]] * len(rows),
        trainer_state=None,
        log_extra=None,
        log_metric=None,
        **columns,
    )


def test_each_reply_is_paid_for_its_own_position():
    game, rows = mm.Game(), list(RECIPE["make_rows"](8))
    assert {len(row["played"]) for row in rows} == {0, 1, 2, 3}
    paid = rewards(rows, [f"I play <guess>{row['secret']}</guess>" for row in rows])
    for row, reward in zip(rows, paid, strict=True):
        history = [(guess, game.score(guess, row["secret"])) for guess in [*row["played"], row["secret"]]]
        assert reward == pytest.approx(mm.review(game, history, effort="bits")[-1].expected_bits + 1)
        assert row["secret"] not in row["prompt"][0]["content"]


def test_an_invalid_reply_costs():
    assert rewards(list(RECIPE["make_rows"](3)), ["", "1127", "<guess>no</guess> 1122"]) == [-1.0] * 3


class Letters:
    """A tokenizer with a token for each character, and 0 for the end of a turn."""

    def encode(self, text, **_):
        return list(map(ord, text))

    def decode(self, tokens, **_):
        return "".join(map(chr, filter(None, tokens)))

    def apply_chat_template(self, messages, tokenize=True, add_generation_prompt=False, **_):
        text = "".join(f"{one['role']}:{one['content']}\0" for one in messages)
        text += "assistant:" * add_generation_prompt
        return self.encode(text) if tokenize else text


def test_a_whole_game_has_the_tokens_of_its_chat_with_the_host_masked():
    recipe, letters = runpy.run_path(str(ROOT / "examples" / "chat_trl.py")), Letters()
    turns = iter([["3632\0", "cut off"], ["1122\0"]])
    games = recipe["play"](["3632", "1122"], letters, lambda _: list(map(letters.encode, next(turns))))
    chat = mm.Chat(mm.Game(), "1122")
    assert [chat.reply("cut off"), chat.reply("1122")] == games["moves"][1]
    tokens = games["completion_ids"][1]
    assert games["prompt_ids"][1] + tokens == letters.apply_chat_template(chat.messages[:-1])
    assert list(compress(tokens, games["env_mask"][1])) == letters.encode("cut off1122\0")
    assert recipe["shaped"](**games) == pytest.approx([2.9, 2.8])
