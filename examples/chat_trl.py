"""TRL's GRPO trains a language model on whole games: python examples/chat_trl.py MODEL [STEPS]

It needs `pip install trl`. MODEL is a chat model's name or folder. A completion is all of a game after the
rules, and the host's tokens in it are masked, so the model learns from its own alone.
"""

import math
import random
import sys

import mastermind_fast as mm

game, MAX_GUESSES, TEST_SECRETS = mm.Game(), 10, 200


def host_tokens(tokenizer, answer):
    """What the chat template puts between two replies. It starts with the token that ends a turn."""
    turns = zip(["user", "assistant", "user"], ["rules", "REPLY", answer], strict=True)
    messages = [{"role": role, "content": text} for role, text in turns]
    text = tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)
    return tokenizer.encode(text.partition("REPLY")[2], add_special_tokens=False)


def play(secrets, tokenizer, generate):
    """A game for each secret, all in step. Tokens are only ever added, so they stay as they were sampled."""
    chats = [mm.Chat(game, secret, max_guesses=MAX_GUESSES) for secret in secrets]
    rules = tokenizer.apply_chat_template(chats[0].messages, add_generation_prompt=True, return_dict=False)
    tokens, masks = [[] for _ in chats], [[] for _ in chats]
    while playing := [index for index, chat in enumerate(chats) if not chat.over]:
        for index, reply in zip(playing, generate([rules + tokens[index] for index in playing]), strict=True):
            chat = chats[index]
            chat.reply(tokenizer.decode(reply, skip_special_tokens=True))
            answer = [] if chat.over else host_tokens(tokenizer, chat.messages[-1]["content"])
            answer = answer[1:] if answer[:1] == reply[-1:] else answer  # the model ended its turn itself
            tokens[index] += reply + answer
            masks[index] += [1] * len(reply) + [0] * len(answer)
    ids = {"prompt_ids": [rules] * len(chats), "completion_ids": tokens, "env_mask": masks, "logprobs": None}
    return ids | {"moves": [chat.moves for chat in chats]}


def rollout(prompts, trainer):
    """Each of TRL's prompts is a secret, once for each game of its group. The model never sees it."""
    from trl.models import unwrap_model_for_generation

    tokenizer, ends = trainer.processing_class, trainer.eos_token_ids

    def generate(rows):
        batch = tokenizer.pad({"input_ids": rows}, padding_side="left", return_tensors="pt").to(model.device)
        written = model.generate(**batch, generation_config=trainer.generation_config)
        for reply in written[:, batch["input_ids"].shape[1] :].tolist():
            yield reply[: next((at + 1 for at, token in enumerate(reply) if token in ends), None)]

    with unwrap_model_for_generation(trainer.model_wrapped, trainer.accelerator) as model:
        return play(prompts, tokenizer, generate)


def shaped(moves, **_):
    """The environments' default reward, for a whole game. TRL passes on what else `rollout` returns."""
    bits = math.log2(game.count())
    return [sum(move.gained_bits / bits + 2 * move.won - 1 / MAX_GUESSES for move in own) for own in moves]


if __name__ == "__main__":
    import torch
    from datasets import Dataset
    from trl import GRPOConfig, GRPOTrainer

    name, steps = sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 1000
    on_gpu = torch.cuda.is_available()
    settings = GRPOConfig(
        "grpo-mastermind", max_steps=steps, max_completion_length=32, logging_steps=1, bf16=on_gpu
    )  # the length is that of one reply
    secrets = game.decode(game.secrets)
    random.Random(0).shuffle(secrets)
    rows = Dataset.from_dict({"prompt": secrets[TEST_SECRETS:]})
    GRPOTrainer(name, reward_funcs=shaped, args=settings, train_dataset=rows, rollout_func=rollout).train()
