"""Public data sets, checked against their SHA-256."""

import os
from pathlib import Path

import pooch


def download(url: str, sha256: str) -> Path:
    """The file in the folder EMBEDSCOPE_DATA if it is there, else in the user's cache."""
    name = url.rpartition("/")[2]
    folder = os.environ.get("EMBEDSCOPE_DATA")
    if folder and (own := Path(folder, name).expanduser()).is_file():
        if pooch.file_hash(str(own)) != sha256:
            raise ValueError(f"{own} is not the published file, whose SHA-256 is {sha256}")
        return own
    try:
        return Path(pooch.retrieve(url, f"sha256:{sha256}", name, pooch.os_cache("embedscope")))
    except (OSError, ValueError) as error:
        raise ValueError(
            f"{url} could not be downloaded whole ({str(error)[:160]}).\nTry again, or put {name} "
            "in a folder and name that folder in EMBEDSCOPE_DATA"
        ) from error
