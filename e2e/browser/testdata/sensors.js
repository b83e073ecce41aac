// Sends a story through the Node.js SDK of Sensors Analytics. Arguments: the server, a token, and yesterday's time.
const SensorsAnalytics = require("sa-sdk-node");
const [host, token, yesterday] = process.argv.slice(2);

const sa = new SensorsAnalytics();
const submitter = sa.submitTo(`${host}/sa?token=${token}`);
submitter.catch((error) => { throw error; });
const sent = [];
sa.subscribe((message) => sent.push(message));

sa.track("a1", "page", { $time: new Date(yesterday) });
sa.track("a1", "order", { revenue: 19.9, platform: "web", $time: new Date(yesterday) });
sa.track("a2", "order", { revenue: 7, platform: "web" });
sa.trackSignup("42", "a1", {});
sa.profileSetOnce("42", { city: "北京" });
sa.profileSetOnce("42", { city: "上海" });
sa.track("42", "order", { revenue: 5.05, platform: "ios", $is_login_id: true });
// The SDK never repeats a request by itself. This is all of them again, as one batch.
submitter.onNext(sent);
