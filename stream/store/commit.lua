#!lua
-- Write one partition's batch, or nothing. Redis does not roll a script back, so every check
-- comes before the first write. The first line has Redis refuse the whole script when it is out
-- of memory, rather than one of its commands.
--
-- KEYS: the partition's progress, its outbox, then every key that a command names.
-- ARGV: the epoch, offset and last writer's token that are expected, this writer's token, then for
-- each command its name, the place of its key in KEYS, the number of its arguments, and those.
-- Returns the sequence number of the outbox's last entry, or -1 for a conflict.
--
-- Two commands are our own. UNLINKSAME removes a string if it ends as given. SWAPIN renames a
-- staged hash, and is a conflict unless that has the given number of fields.

local types = {
  HSET = 'hash', HDEL = 'hash', HINCRBY = 'hash', ZADD = 'zset', ZREM = 'zset', SADD = 'set',
  SREM = 'set', RPUSH = 'list', LPUSH = 'list', LTRIM = 'list', UNLINKSAME = 'string',
  ZREMRANGEBYRANK = 'zset', SWAPIN = 'hash',
}

local function sequence()
  return tonumber(redis.call('HGET', KEYS[1], 'published') or 0) + redis.call('LLEN', KEYS[2])
end

local epoch, offset, writer = unpack(redis.call('HMGET', KEYS[1], 'epoch', 'offset', 'writer'))
if writer == ARGV[4] then
  return sequence() -- The reply to the first run was lost.
end
if epoch ~= ARGV[1] or (offset or '0') ~= ARGV[2] or (writer or '') ~= ARGV[3] then
  return -1
end

local checked, at = {}, 5
while at <= #ARGV do
  local wanted, key = types[ARGV[at]], KEYS[tonumber(ARGV[at + 1])]
  if wanted and not checked[key] then
    local found = redis.call('TYPE', key).ok
    if found ~= wanted and found ~= 'none' then
      return redis.error_reply('WRONGTYPE ' .. key .. ' is a ' .. found .. ', not a ' .. wanted)
    end
    checked[key] = true
  end
  if ARGV[at] == 'SWAPIN' and redis.call('HLEN', key) ~= tonumber(ARGV[at + 4]) then
    return -1
  end
  at = at + 3 + tonumber(ARGV[at + 2])
end

at = 5
while at <= #ARGV do
  local command, key, last = ARGV[at], KEYS[tonumber(ARGV[at + 1])], at + 2 + tonumber(ARGV[at + 2])
  if command == 'SWAPIN' then
    redis.call('PERSIST', key)
    redis.call('RENAME', key, ARGV[at + 3])
  elseif command ~= 'UNLINKSAME' then
    redis.call(command, key, unpack(ARGV, at + 3, last))
  elseif redis.call('GETRANGE', key, -#ARGV[last], -1) == ARGV[last] then
    redis.call('UNLINK', key)
  end
  at = last + 1
end
redis.call('HSET', KEYS[1], 'writer', ARGV[4])
return sequence()
