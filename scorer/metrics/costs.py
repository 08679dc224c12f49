"""What runs cost: requests to the model's server, tokens, and money where there were prices."""

from collections.abc import Mapping, Sequence
from statistics import fmean, median
from typing import Any

from scorer.io.final_status import final_status
from scorer.runs import LoadedRun, Run

TITLES = {
    "model_requests": "Requests",
    "input_tokens": "Tokens in",
    "output_tokens": "Tokens out",
    "cost_usd": "Money",
    "model_pictures": "Pictures sent",
}


def costs(run: Run | LoadedRun) -> dict[str, Any]:
    """A figure that the run did not record is None."""
    told: dict[str, Any] = {}
    if word := run.info or final_status(run.bag):
        told = word.model_dump(include=set(TITLES), exclude_unset=True)
    if "model_requests" not in told and (status := final_status(run.bag)):
        told = status.model_dump(include=set(TITLES), exclude_unset=True) | told
    if run.info and told.get("cost_usd") is None:
        model = run.info.settings.model
        told["cost_usd"] = model.cost_usd(run.info.input_tokens, run.info.output_tokens)
    return {name: told.get(name) for name in TITLES}


def cost_figures(runs: Sequence[Run | LoadedRun]) -> dict[str, Any]:
    """Each is of the runs that recorded it."""
    each, figures = [costs(run) for run in runs], {}
    for name in TITLES:
        values = [run[name] for run in each if run[name] is not None]
        figures[name] = {"total": round(sum(values), 6) if values else None, **spread(values)}
    return figures


def spread(values: Sequence[float]) -> dict[str, Any]:
    mean, middle = (fmean(values), float(median(values))) if values else (None, None)
    return {"runs": len(values), "mean": mean, "median": middle}


def dollars(amount: float) -> str:
    """A mission can cost less than a cent."""
    return f"${amount:,.2f}" if amount >= 1 else f"${amount:.4f}"


def cost_text(cost: Mapping[str, Any]) -> str:
    """Such as "5 requests, 9,120 tokens in and 410 out, $0.0084". Empty if nothing was spent."""
    requests, tokens_in, tokens_out, money, _ = (cost.get(name) for name in TITLES)
    parts = [f"{requests} request{'s' * (requests != 1)}"] if requests else []
    if tokens_in or tokens_out:
        parts.append(f"{tokens_in or 0:,} tokens in and {tokens_out or 0:,} out")
    elif requests:
        parts.append("no tokens reported")
    if money is not None:
        parts.append(dollars(money))
    return ", ".join(parts)
