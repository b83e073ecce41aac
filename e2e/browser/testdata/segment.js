// Sends a story through Segment's SDK. Arguments: the server, a token, and yesterday's time.
const { Analytics, FetchHTTPClient } = require("@segment/analytics-node");
const [host, writeKey, yesterday] = process.argv.slice(2);

// The answer to the first request is lost, so the SDK sends that batch again.
let requests = 0;
const httpClient = new FetchHTTPClient(async (url, request) => {
  const answer = await fetch(url, request);
  if (++requests === 1) throw new Error("the answer was lost");
  return answer;
});
const analytics = new Analytics({ writeKey, host, httpClient, flushAt: 4 });
analytics.on("error", (error) => { throw error.reason; });

const order = (who, revenue, platform, timestamp) => analytics.track({ ...who, event: "order", properties: { revenue, platform, coupon: "none" }, timestamp });
analytics.page({ anonymousId: "a1", name: "Home", timestamp: new Date(yesterday) });
order({ anonymousId: "a1" }, 19.9, "web", new Date(yesterday));
order({ anonymousId: "a2" }, 7, "web");
analytics.identify({ userId: "42", anonymousId: "a1", traits: { city: "北京", email: "ann@example.com" } });
order({ userId: "42" }, 5.05, "ios");
analytics.screen({ anonymousId: "a3", name: "Cart" });
analytics.alias({ userId: "42", previousId: "a3" });
analytics.closeAndFlush({ timeout: 60_000 }).then(() => console.log(requests));
