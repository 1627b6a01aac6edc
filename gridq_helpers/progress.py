"""A progress bar that appears only when there is a wait, and goes away after it."""

import os
from typing import Any


def progress_bar(total: int, unit: str, delay: float = 1.5) -> Any:
    from tqdm.auto import tqdm  # imported here so that only training pays for it

    # tqdm's notebook bar ignores this switch, and saved outputs must not depend on timing.
    hidden = bool(os.environ.get("TQDM_DISABLE"))
    return tqdm(total=total, unit=unit, delay=delay, leave=False, disable=hidden)
