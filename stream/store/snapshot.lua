#!lua flags=no-writes
-- Read names of one partition at one moment. MULTI would do, but a full Redis refuses that.
--
-- KEYS: the partition's versions, then each name's keys in the order of `parts`.
-- ARGV: how many documents to read in all; 'light' for ids in place of features; '', or a work
-- offset, to read only the documents that were touched after it; then each name's hash.
-- Returns for each name its tombstone and its parts, or nothing if it has too many documents.

local parts = {
  'head', 'watches', 'refusals', 'clusters', 'decisions', 'judgements', 'topics', 'models',
  'documents', 'ids', 'touched', 'marks', 'levels', 'ties',
}
local budget, light, since = tonumber(ARGV[1]), ARGV[2] == 'light', ARGV[3]

-- The fields and values of a hash, or of these fields only, with false for one that has gone.
local function read(key, fields)
  if not fields then return redis.call('HGETALL', key) end
  local flat = {}
  for n, field in ipairs(fields) do
    flat[2 * n - 1], flat[2 * n] = field, redis.call('HGET', key, field)
  end
  return flat
end

local names = {}
for n = 1, #ARGV - 3 do
  local key = {}
  for place, part in ipairs(parts) do key[part] = KEYS[1 + (n - 1) * #parts + place] end
  local head = read(key.head)
  local only = since ~= '' and redis.call('ZRANGE', key.touched, '(' .. since, '+inf', 'BYSCORE')
  local size = only and #only or #head > 0 and redis.call('HLEN', key.clusters) or 0
  if size > budget then
    names[n] = {}
  elseif #head == 0 then
    names[n] = {
      redis.call('HGET', KEYS[1], ARGV[n + 3]), head, read(key.watches),
      redis.call('SMEMBERS', key.refusals)}
  else
    budget = budget - size
    names[n] = {
      false, head, read(key.watches), redis.call('SMEMBERS', key.refusals),
      read(key.clusters, only), read(key.decisions, only), read(key.judgements),
      redis.call('GET', key.topics), redis.call('HKEYS', key.models),
      (light or only) and {} or read(key.documents), light and read(key.ids, only) or {},
      read(key.marks), read(key.levels), redis.call('GET', key.ties)}
  end
end
return names
