// What may leave the browser. An answer also describes the person who asks (whom they follow, who
// follows both), so this lists what to keep: domain/profiles/web_profile_info.py reads no more.

/** @typedef {true | { [key: string]: Shape }} Shape `true` keeps a plain value. */

/** @type {Shape} */
const COUNT = { count: true };

/** @type {Shape} */
const POST = {
  __typename: true,
  product_type: true,
  shortcode: true,
  thumbnail_src: true,
  display_url: true,
  accessibility_caption: true,
  taken_at_timestamp: true,
  like_and_view_counts_disabled: true,
  edge_media_to_caption: { edges: { node: { text: true } } },
  edge_liked_by: COUNT,
  edge_media_preview_like: COUNT,
  edge_media_to_comment: COUNT,
};

/** @type {Record<string, Shape>} */
const USER = {
  id: true,
  username: true,
  full_name: true,
  biography: true,
  profile_pic_url: true,
  profile_pic_url_hd: true,
  external_url: true,
  bio_links: { url: true },
  category_name: true,
  business_category_name: true,
  is_business_account: true,
  is_professional_account: true,
  is_verified: true,
  is_private: true,
  edge_followed_by: COUNT,
  edge_follow: COUNT,
};

/**
 * A `web_profile_info` body with only what anybody can see of this user. The posts of a private
 * profile came only because the person follows it, so they stay behind too.
 * @param {{ is_private?: boolean }} user
 */
export function publicProfile(user) {
  /** @type {Shape} */
  const posts = user.is_private ? COUNT : { count: true, edges: { node: POST } };
  return { data: { user: keep(user, { ...USER, edge_owner_to_timeline_media: posts }) } };
}

/**
 * @param {unknown} value
 * @param {Shape} shape A list has the shape of its items.
 * @returns {unknown}
 */
function keep(value, shape) {
  if (value === null || typeof value !== "object") return value;
  if (shape === true) return undefined;
  if (Array.isArray(value)) return value.map((item) => keep(item, shape));
  const kept = Object.entries(value).filter(([key]) => Object.hasOwn(shape, key));
  return Object.fromEntries(kept.map(([key, item]) => [key, keep(item, shape[key])]));
}
