"""The tool that puts scripted users on an authentic CTSS."""

import pytest

from ctss._disk.layout import open_disks
from tools import response_times
from tools.response_times import PATIENT, PROGRAMMER, Room, queueing_model


def test_every_user_is_answered_rightly_and_the_same_each_time(pristine, monkeypatch):
    monkeypatch.setattr(response_times, "_WARM_UP", 0)
    monkeypatch.setattr(response_times, "THINKING", 2.0)
    disks = open_disks(pristine / "disks.sqlite")
    disks.close()
    rooms = [Room(disks, [PATIENT, PROGRAMMER], seed=1) for _ in range(2)]
    for room in rooms:
        room.run(120)  # it checks each answer
    assert len(rooms[0].responses(PROGRAMMER)) > len(PROGRAMMER)
    assert len(rooms[0].responses(PATIENT)) > len(PATIENT)
    assert 0 < rooms[0].busy <= sum(rooms[0].responses())
    assert rooms[0].responses() == rooms[1].responses()


def test_the_model_agrees_with_its_markov_chain():
    """With n of 30 users waiting, the others' lines arrive at (30 - n) / 35 a second."""
    weights = [1.0]
    for n in range(30):
        weights.append(weights[-1] * (30 - n) / 35 * 0.8)
    lines_a_second = (1 - weights[0] / sum(weights)) / 0.8
    assert queueing_model(30) == pytest.approx(30 / lines_a_second - 35)
