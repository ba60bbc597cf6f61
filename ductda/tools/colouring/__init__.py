"""Colours and schedules: who may run at the same time."""
