"""Prints Stable-Baselines3's DQN gradient steps for each CPU-second, on the warehouse's shapes."""

import time
from typing import Any

import gymnasium
import torch
from stable_baselines3 import DQN

STEPS = 2000


class Noise(gymnasium.Env):  # type: ignore[misc]
    observation_space = gymnasium.spaces.Box(-1, 1, (56,))
    action_space = gymnasium.spaces.Discrete(8)

    def reset(self, **options: Any) -> Any:
        return self.observation_space.sample(), {}

    def step(self, action: int) -> Any:
        return self.observation_space.sample(), action / 8, False, False, {}


torch.set_num_threads(1)
model = DQN("MlpPolicy", Noise(), batch_size=64, policy_kwargs={"net_arch": [64, 64]}, device="cpu")
model.learn(1000)
start = time.process_time()
model.train(STEPS, batch_size=64)
print(STEPS / (time.process_time() - start))
