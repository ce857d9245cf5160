from domain.profiles.lookup import require_profile
from domain.watching.models import Favorite


async def set_favorite(user_id: int, profile_id: int, is_favorite: bool) -> None:
    await require_profile(profile_id)
    if is_favorite:
        await Favorite.get_or_create(user_id=user_id, profile_id=profile_id)
    else:
        await Favorite.filter(user_id=user_id, profile_id=profile_id).delete()
