"""Whole games as an environment of verifiers. With this folder on PYTHONPATH:

    vf-eval chat-verifiers -n 20 -m MODEL --client.base-url URL --client.api-key-var KEY_NAME --no-push

It needs `pip install verifiers`. Add `--env.taskset.split test` for secrets that training never sees.
"""

import math
import random
from typing import Literal

import verifiers.v1 as vf

import mastermind_fast as mm

__all__ = ["MastermindEnv", "MastermindTaskset"]  # where verifiers looks for them

game, MAX_GUESSES, TEST_SECRETS = mm.Game(), 10, 200


class Data(vf.TaskData):
    secret: str  # the model sees the prompt alone


class Task(vf.Task[Data, vf.State, vf.TaskConfig]):
    pass


class TasksetConfig(vf.TasksetConfig):
    split: Literal["train", "test"] = "train"


class MastermindTaskset(vf.Taskset[Task, TasksetConfig]):
    def load(self):
        secrets = game.decode(game.secrets)
        random.Random(0).shuffle(secrets)
        [rules] = mm.Chat(game, max_guesses=MAX_GUESSES).messages
        for secret in secrets[:TEST_SECRETS] if self.config.split == "test" else secrets[TEST_SECRETS:]:
            yield Task(Data(prompt=rules["content"], secret=secret), self.config.task)


class EnvConfig(vf.EnvConfig):
    # A plain chat on this machine. The default is a sandbox with a shell, where a model could run a solver.
    player: vf.AgentConfig = vf.AgentConfig(harness={"id": "null"}, runtime=vf.SubprocessConfig())


class MastermindEnv(vf.Env[EnvConfig]):
    async def run(self, task, agents):
        chat = mm.Chat(game, task.data.secret, max_guesses=MAX_GUESSES)
        async with agents.player.interaction(task) as player:
            said = await player.turn()
            while not said.terminated:
                chat.reply(said.last_reply)
                if chat.over:
                    break
                said = await player.turn(chat.messages[-1]["content"])
        bits = sum(move.gained_bits for move in chat.moves)
        player.trace.record_reward("found_out", bits / math.log2(game.count()))
        player.trace.record_reward("won", chat.won, weight=2)
        # A game that a limit on tokens cuts short pays for all its turns, so that stopping gains nothing.
        player.trace.record_reward("turns", len(chat.moves) / MAX_GUESSES if chat.won else 1, weight=-1)
        player.trace.record_metric("invalid", sum(not move.valid for move in chat.moves))
