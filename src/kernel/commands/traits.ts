export const ADMIN = ['admin', 'noscript', 'loading', 'stale'] as const;
export const ON_EVERY_NODE = ['request_policy:all_nodes', 'response_policy:all_succeeded'];
