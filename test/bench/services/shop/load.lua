-- Of the requests, 80% read one product, 15% read a page of 20, and 5% order: a transaction and a line of the log.
local requests, last = {}, 0

function init()
  for number = 1, 1000 do
    local id = (number * 37) % 980 + 1
    if number % 20 == 0 then
      local order = '{"product":' .. id .. ',"quantity":1}'
      requests[number] = wrk.format("POST", "/orders", {["Content-Type"] = "application/json"}, order)
    elseif number % 20 <= 3 then
      requests[number] = wrk.format("GET", "/products?from=" .. id)
    else
      requests[number] = wrk.format("GET", "/products/" .. id)
    end
  end
end

function request()
  last = last % #requests + 1
  return requests[last]
end
