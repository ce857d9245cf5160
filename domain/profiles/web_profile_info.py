"""Instagram's own web_profile_info response, put into the form of a scrape result."""

from typing import Any

from domain.errors import InvalidResult

_POST_TYPES = {"GraphImage": "image", "GraphVideo": "video", "GraphSidecar": "carousel"}


def is_web_profile_info(body: dict[str, Any]) -> bool:
    return "handle" not in body and "data" in body


def to_result(body: dict[str, Any]) -> dict[str, Any]:
    user = _at(body, "data", "user")
    if not isinstance(user, dict):
        raise InvalidResult("data.user: the response holds no profile.", "result", "data", "user")
    edges = _at(user, "edge_owner_to_timeline_media", "edges")
    return {
        "handle": user.get("username"),
        "external_id": user.get("id"),
        "scraped_at": body.get("scraped_at"),
        "title": user.get("full_name"),
        "bio": user.get("biography"),
        "thumbnail_url": user.get("profile_pic_url_hd") or user.get("profile_pic_url"),
        # Here null says that there is no link, not that it is unknown.
        "external_url": (user["external_url"] or "") if "external_url" in user else None,
        "bio_links": user.get("bio_links"),
        "category": user.get("category_name") or user.get("business_category_name"),
        "profile_type": _profile_type(user),
        "is_verified": user.get("is_verified"),
        "is_private": user.get("is_private"),
        "followers_count": _at(user, "edge_followed_by", "count"),
        "following_count": _at(user, "edge_follow", "count"),
        "post_count": _at(user, "edge_owner_to_timeline_media", "count"),
        "recent_posts": [_post(_at(edge, "node")) for edge in edges]
        if isinstance(edges, list)
        else None,
    }


def _profile_type(user: dict[str, Any]) -> str | None:
    if user.get("is_business_account"):
        return "business"
    if (is_professional := user.get("is_professional_account")) is not None:
        return "creator" if is_professional else "personal"
    return None


def _post(node: Any) -> dict[str, Any]:
    is_reel = _at(node, "product_type") == "clips"
    likes = _at(node, "edge_liked_by") or _at(node, "edge_media_preview_like")
    return {
        "shortcode": _at(node, "shortcode"),
        "type": "reel" if is_reel else _POST_TYPES.get(str(_at(node, "__typename"))),
        "thumbnail_url": _at(node, "thumbnail_src") or _at(node, "display_url"),
        "alt_text": _at(node, "accessibility_caption"),
        "caption": _at(node, "edge_media_to_caption", "edges", 0, "node", "text"),
        "taken_at": _at(node, "taken_at_timestamp"),
        "likes_count": _at(likes, "count"),
        "comments_count": _at(node, "edge_media_to_comment", "count"),
        "likes_hidden": _at(node, "like_and_view_counts_disabled"),
    }


def _at(value: Any, *path: str | int) -> Any:
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value
