from tortoise.exceptions import IntegrityError

from domain.accounts.models import User
from domain.accounts.workspaces import create_workspace
from domain.errors import InvalidInput, NotFound
from domain.storage.database import transaction
from domain.text import clean_name


async def add_user(name: str, is_admin: bool = False) -> User:
    """The user gets a workspace of their own."""
    name = clean_name(name)
    try:
        async with transaction():
            user = await User.create(name=name, is_admin=is_admin)
            await create_workspace(user.id, name)
    except IntegrityError:
        raise InvalidInput(f"There is already a user named {name}.", "name") from None
    return user


async def find_user(name: str) -> User:
    user = await User.filter(name__iexact=clean_name(name, "userName")).first()
    if user is None:
        raise NotFound(f"There is no user named {name}.", "userName")
    return user
