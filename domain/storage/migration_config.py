"""For `make migration`, which compares the models with the migrations and needs no database."""

from domain.storage.database import tortoise_config

CONFIG = tortoise_config("postgresql://")
