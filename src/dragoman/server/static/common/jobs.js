// Watching the server's long work.

import { api, Refusal, url } from "./api.js";
import { h } from "./dom.js";

const TITLES = {
  create: "Making the project",
  memories: "Training on the memories",
  archives: "Training on the old documents",
  retrain: "Retraining",
  forget: "Forgetting",
};

export const isRunning = (job) => job.state === "waiting" || job.state === "running";

/** Show a job's progress in an element until it ends, and return its result. */
export async function watch(job, place) {
  const title = TITLES[job.kind] ?? "Working";
  const stage = h("span.muted");
  const bar = h("progress", { "aria-label": title });
  const element = h("div.job", h("strong", title), stage, bar);
  place.append(element);
  try {
    for (let pause = 100; isRunning(job); pause = Math.min(2 * pause, 500)) {
      stage.textContent = job.state === "waiting" ? "Waiting for other work" : job.stage;
      if (job.total) bar.value = job.done / job.total;
      await new Promise((resolve) => setTimeout(resolve, pause));
      job = await api.get(url`jobs/${job.id}`);
    }
  } finally {
    element.remove();
  }
  if (job.state === "failed") throw new Refusal(422, job.error);
  return job.result;
}
