/**
 * All that a cluster keeps in Redis, and the atomic steps that change it.
 *
 *   nearfield:run        id, serial, rooms, text   the present run
 *   nearfield:servers    ID -> JSON                each server's last heartbeat
 *   nearfield:room:NAME  holder, fence, heir       the assignment
 *                        batch, storedMs, :KEY...  the core's entries, in the same key so that they are lost together
 *   nearfield:shared:ID  JSON                      tokens and bans
 */

/** A fence is a time as well as a count, so one that Redis has forgotten is still never given out again. */
const PRELUDE = `
local RUN, SERVERS, ROOM = 'nearfield:run', 'nearfield:servers', 'nearfield:room:'
local time = redis.call('TIME')
local nowMs = time[1] * 1000 + math.floor(time[2] / 1000)
local function whole(number) return string.format('%.0f', number) end
local function runId() return redis.call('HGET', RUN, 'id') or '' end
local function rooms() return cjson.decode(redis.call('HGET', RUN, 'rooms') or '[]') end
local function pass(key, holder, heir)
  local fence = whole(math.max(redis.call('HGET', key, 'fence') + 1, nowMs))
  redis.call('HSET', key, 'holder', holder, 'heir', heir, 'fence', fence)
  return fence
end
`;

const STEPS = {
  beat: `
local server, heartbeat, knownRun = unpack(ARGV)
if heartbeat ~= '' then redis.call('HSET', SERVERS, server, heartbeat) end
local assignments = {}
for _, room in ipairs(rooms()) do
  local assignment = redis.call('HMGET', ROOM .. room, 'holder', 'heir', 'fence', 'batch')
  if assignment[1] then table.insert(assignments, { room, unpack(assignment) }) end
end
local id = runId()
return { id, id ~= knownRun and redis.call('HGET', RUN, 'text'), redis.call('HVALS', SERVERS), assignments }`,

  begin: `
local lastRun, id, serial, names, text, fresh, room, fence = unpack(ARGV)
if runId() ~= lastRun or (room ~= '' and redis.call('HGET', ROOM .. room, 'fence') ~= fence) then return 0 end
for _, old in ipairs(rooms()) do redis.call('DEL', ROOM .. old) end
redis.call('HSET', RUN, 'id', id, 'serial', serial, 'rooms', names, 'text', text)
for _, new in ipairs(fresh == '1' and rooms() or {}) do
  redis.call('DEL', ROOM .. new)
  redis.call('HSET', ROOM .. new, 'holder', '', 'heir', '', 'fence', 0, 'batch', 0, 'storedMs', whole(nowMs))
end
return 1`,

  claim: `
local run, key, seenFence, server = ARGV[1], ROOM .. ARGV[2], ARGV[3], ARGV[4]
if runId() ~= run or redis.call('HGET', key, 'fence') ~= seenFence then return false end
local fence = pass(key, server, '')
local batch, storedMs = unpack(redis.call('HMGET', key, 'batch', 'storedMs'))
return { fence, batch, whole(math.max(0, nowMs - storedMs)), redis.call('HGETALL', key) }`,

  release: `
local run, key, fence, heir = ARGV[1], ROOM .. ARGV[2], ARGV[3], ARGV[4]
if runId() == run and redis.call('HGET', key, 'fence') == fence then pass(key, '', heir) end`,

  retire: `
local server, seenBeat = unpack(ARGV)
local heartbeat = redis.call('HGET', SERVERS, server)
if heartbeat and seenBeat ~= '' and cjson.decode(heartbeat).beat ~= tonumber(seenBeat) then return 0 end
redis.call('HDEL', SERVERS, server)
for _, room in ipairs(rooms()) do
  if redis.call('HGET', ROOM .. room, 'holder') == server then pass(ROOM .. room, '', '') end
end
return 1`,

  write: `
local run, serial, room, server, fence, batch, ageMs, replace, deletions = unpack(ARGV, 1, 9)
if runId() ~= run then
  return tonumber(redis.call('HGET', RUN, 'serial') or 0) > tonumber(serial) and 'fenced' or 'later'
end
local key = ROOM .. room
local stored = redis.call('HMGET', key, 'fence', 'batch')
if stored[1] and tonumber(stored[1]) > tonumber(fence) then return 'fenced' end
if replace == '1' then
  redis.call('DEL', key)
elseif stored[1] ~= fence or stored[2] + 1 < tonumber(batch) then
  return 'behind'
elseif tonumber(stored[2]) > tonumber(batch) then
  return 'stored'
end
for at = 10, 9 + deletions do redis.call('HDEL', key, ':' .. ARGV[at]) end
for at = 10 + deletions, #ARGV, 2 do redis.call('HSET', key, ':' .. ARGV[at], ARGV[at + 1]) end
redis.call('HSET', key, 'holder', server, 'heir', '', 'fence', fence, 'batch', batch, 'storedMs', whole(nowMs - ageMs))
return 'stored'`,

  readShared: `
local text = redis.call('GET', 'nearfield:shared:' .. ARGV[1]) or ''
return redis.sha1hex(text) ~= ARGV[2] and text`,

  writeShared: `redis.call('SET', 'nearfield:shared:' .. ARGV[1], ARGV[2])`,
};

export type Step = keyof typeof STEPS;

/** In the form of ioredis's `scripts` option. */
export const SCRIPTS = Object.fromEntries(
  Object.entries(STEPS).map(([name, lua]) => [name, { lua: PRELUDE + lua, numberOfKeys: 0 }]),
);
