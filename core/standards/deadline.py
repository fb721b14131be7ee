"""When the authority's decision is due."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from ..ordinance.rule_set import Deadline
from .model import Standard


@dataclass(frozen=True)
class Dates:
    received: date | None = None
    information_added: date | None = None


def deadline_row(rule: Deadline, dates: Dates) -> Standard:
    item = "Decision due"
    terms = (
        f"Silence for {rule.business_days} business days from receipt means approval; after added information the "
        f"authority has {rule.after_added_days}."
    )
    start, days = dates.received, rule.business_days
    if dates.information_added:
        start, days = dates.information_added, rule.after_added_days
    if start is None:
        return Standard(item, f"{days} business days from receipt", terms, rule.cite, days, "business days")
    due = np.busday_offset(start, days, roll="backward", holidays=list(rule.closed_days))
    closed = (
        "weekends and the listed closed days"
        if rule.closed_days
        else "weekends only, so holidays can only make it later"
    )
    working = f"{days} business days from {start}, leaving out {closed}. {terms}"
    return Standard(item, str(due), working, rule.cite, days, "business days")
