"""The four budgets, and what a conversation has used of them."""

from dataclasses import dataclass

from tracemelon.sample_traces.harness.messages import Reply


@dataclass(frozen=True)
class Budgets:
    steps: int = 25
    seconds: float = 120
    tokens_per_turn: int = 8000
    cost_usd: float = 0.50


@dataclass
class Usage:
    """Of one run, except for the cost, which adds up over the conversation."""

    steps: int = 0
    seconds: float = 0
    tokens_per_turn: int = 0
    cost_usd: float = 0

    def add(self, reply: Reply) -> None:
        self.tokens_per_turn = reply.input_tokens + reply.output_tokens
        self.cost_usd += reply.cost_usd or 0

    def stop_reason(self, budgets: Budgets) -> str | None:
        if self.steps >= budgets.steps:
            return f"step_budget_exceeded ({self.steps} steps)"
        if self.seconds >= budgets.seconds:
            return f"time_budget_exceeded ({self.seconds:.1f}s)"
        if self.tokens_per_turn >= budgets.tokens_per_turn:
            return f"token_budget_exceeded ({self.tokens_per_turn} tokens)"
        if self.cost_usd >= budgets.cost_usd:
            return f"cost_budget_exceeded (${self.cost_usd:.3f})"
        return None
