"""A desk that runs in the tests' own process."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from unittest.mock import patch

from benchmarks.desk_client import Client
from spacy_spanie.server.desk.app import create_desk
from spacy_spanie.server.desk.model import ModelProcess
from spacy_spanie.server.desk.workspace import Workspace

from .serving import serving

FIELDS = [
    {"label": "Customer", "many": False},
    {"label": "Day", "type": "date", "many": False},
    {"label": "Total", "type": "money", "many": False, "required": True},
    {"label": "Phone", "type": "phone"},
]


def order(number):
    return (
        f"Order {number} 𠮷 <img src=x onerror=alert(1)>\nCustomer: Acme{number} Ltd\n"
        f"Day: March {number + 1}, 2020\nTotal ${number + 1}00.50\nCall 03-1234-5678 or 03-8765-4321\n"
    )


@contextmanager
def running(project, documents, model=None):
    """In this process. The model gets a thread, which spares importing PyTorch again."""
    with patch.object(ModelProcess, "_start", lambda _: ThreadPoolExecutor(1)):
        workspace = Workspace(project, documents, model and str(model))
    with serving(create_desk(workspace)) as http:
        client = Client(http)
        client.workspace, client.project, client.documents = workspace, project, documents
        yield client


@contextmanager
def orders_desk(folder, count=3):
    """From nothing, with `FIELDS`."""
    (documents := folder / "documents").mkdir()
    for number in range(count):
        (documents / f"{number}.txt").write_text(order(number), "utf-8")
    with running(folder / "project", documents) as desk:
        desk.set_fields(FIELDS)
        desk.wait_for(review=count)
        yield desk
