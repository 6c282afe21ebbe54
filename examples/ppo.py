"""Stable-Baselines3's PPO learns 3x3: python examples/ppo.py [CURVE.png]

It needs the extras `training` and `plot`, and `pip install stable-baselines3`.
"""

import sys

import gymnasium
import numpy as np
import torch
from gymnasium.wrappers import TransformObservation
from matplotlib.figure import Figure
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

import mastermind_fast as mm
import mastermind_fast.training

GAME = mm.Game(3, 3)
STEPS = 100_000
WINDOW = 500  # games


def make_env():
    """The network sees its board one-hot."""
    env = gymnasium.make("Mastermind-v0", game=GAME)
    values = np.arange(len(GAME.feedbacks))
    one_hot = gymnasium.spaces.Box(0, 1, (*env.observation_space.shape, len(values)))
    return TransformObservation(env, lambda board: np.float32(board[..., None] == values), one_hot)


def measure(name, choose, rounds=1):
    """Play every secret. A game that is lost counts its ten guesses."""
    env, results = make_env(), []
    env.action_space.seed(0)
    for secret in GAME.decode(GAME.secrets) * rounds:
        (board, _), ended, guesses = env.reset(options={"secret": secret}), False, 0
        while not ended:
            board, _, ended, _, info = env.step(choose(env, board))
            guesses += 1
        results.append((info["won"], guesses))
    wins, mean = np.mean(results, axis=0)
    print(f"{name}: wins {wins:.0%} of the games, and plays {mean:.2f} guesses a game")
    return mean


def draw(path, lengths, baselines):
    figure = Figure(figsize=(6.4, 3.4), layout="constrained")
    axes = figure.subplots()
    means = np.convolve(lengths, np.ones(WINDOW) / WINDOW, "valid")
    axes.plot(np.cumsum(lengths)[WINDOW - 1 :], means, label=f"PPO, mean of {WINDOW} games")
    for (name, mean), style in zip(baselines.items(), ("--", ":"), strict=True):
        axes.axhline(mean, color="grey", linestyle=style, label=name)
    axes.set(xlabel="steps of training", ylabel="guesses a game", xlim=(0, STEPS), ylim=(0, 10))
    axes.legend(loc="lower center", ncols=3)
    figure.savefig(path)


if __name__ == "__main__":
    torch.set_num_threads(1)
    envs = make_vec_env(make_env, n_envs=16)
    model = PPO("MlpPolicy", envs, n_steps=128, batch_size=256, learning_rate=3e-3, gamma=0.8, seed=0)
    model.learn(STEPS)
    baselines = {
        "random": measure("random", lambda env, _: env.action_space.sample(), rounds=100),
        "expert": measure("expert", lambda env, _: env.unwrapped.expert()),
    }
    measure("PPO", lambda _, board: model.predict(board, deterministic=True)[0])
    lengths = np.concatenate(envs.env_method("get_episode_lengths"))
    ends = np.concatenate([np.cumsum(own) for own in envs.env_method("get_episode_lengths")])
    draw(sys.argv[1] if sys.argv[1:] else "curve.png", lengths[ends.argsort(kind="stable")], baselines)
