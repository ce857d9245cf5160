"""Workspaces and their members. To anyone else, a workspace looks as if it did not exist."""

from domain.accounts.models import Membership, Workspace
from domain.errors import InvalidInput, NotFound
from domain.storage.database import transaction
from domain.text import clean_name


async def is_member(user_id: int, workspace_id: int) -> bool:
    return await Membership.exists(user_id=user_id, workspace_id=workspace_id)


async def find_workspace(user_id: int, workspace_id: int | None) -> Workspace:
    """One of the user's workspaces; by default their own."""
    if workspace_id is None:
        return (await Workspace.filter(owner_id=user_id).order_by("id").limit(1))[0]
    if not await is_member(user_id, workspace_id):
        raise NotFound("There is no such workspace.", "workspaceId")
    return await Workspace.get(id=workspace_id)


async def create_workspace(user_id: int, name: str) -> Workspace:
    async with transaction():
        workspace = await Workspace.create(name=clean_name(name), owner_id=user_id)
        await Membership.create(user_id=user_id, workspace=workspace)
    return workspace


async def rename_workspace(user_id: int, workspace_id: int, name: str) -> None:
    await find_workspace(user_id, workspace_id)
    await Workspace.filter(id=workspace_id).update(name=clean_name(name))


async def add_member(workspace: Workspace, member_id: int) -> None:
    await Membership.get_or_create(user_id=member_id, workspace=workspace)


async def remove_member(workspace: Workspace, member_id: int) -> None:
    if member_id == workspace.owner_id:
        raise InvalidInput("A workspace's owner cannot be removed from it.", "userId")
    if not await Membership.filter(user_id=member_id, workspace=workspace).delete():
        raise NotFound("This user is not a member of the workspace.", "userId")
