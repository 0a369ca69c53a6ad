// The part of a form that says who plays.

/** @import {Contestant, Offer, Offers} from "./types.js" */
import { field, fill, html } from "./dom.js";

export const PERSON = "person";

/** @returns {Contestant} */
export function person(name = "You") {
  return { agent: null, level: 1, name, rank: "" };
}

/**
 * Gives two contestants of one name different ones.
 * @param {[Contestant, Contestant]} pair @returns {[Contestant, Contestant]}
 */
export function toldApart([one, two]) {
  if (one.name !== two.name) return [one, two];
  const name = one.agent ? one.name : "Player";
  const marks = one.rank === two.rank ? [1, 2] : [one, two].map(({ level }) => `at level ${level}`);
  return [
    { ...one, name: `${name} ${marks[0]}` },
    { ...two, name: `${name} ${marks[1]}` },
  ];
}

/** One seat: a person, or an agent and its level. */
export class SeatField {
  /** @param {string} label @param {string | null} agent @param {number} level */
  constructor(label, agent, level) {
    /** What was asked for. It comes back if the options change to ones that it can play. */
    this.wanted = agent ?? PERSON;
    /** @type {Offers} */
    this.offers = { agents: [], levels: [] };
    this.who = html("select", { "aria-label": label });
    this.level = html("input", { type: "range", min: 1, max: level, value: level, "aria-label": `${label}: level` });
    this.rank = html("output");
    this.levels = html("div", { class: "level" }, this.level, this.rank);
    this.about = html("small");
    const row = field(label, this.who);
    this.element = html("div", { class: "seat" }, row, this.levels, this.about);
    this.who.addEventListener("change", () => {
      this.wanted = this.who.value;
      this.explain();
    });
    this.level.addEventListener("input", () => this.explain());
  }

  /** @param {Offers} offers */
  offer(offers) {
    const agents = offers.agents.flatMap((offer) => [offer, ...checkpointOffer(offer, this.wanted)]);
    this.offers = { ...offers, agents };
    this.level.max = String(offers.levels.length);
    const options = agents.map(({ id, name, available }) => html("option", { value: id, disabled: !available }, name));
    fill(this.who, html("option", { value: PERSON }, "A person at this screen"), ...options);
    const usable = agents.filter(({ available }) => available).map(({ id }) => id);
    this.who.value = [PERSON, ...usable].includes(this.wanted) ? this.wanted : usable[0];
    this.explain();
  }

  explain() {
    const [chosen, wanted] = [this.who.value, this.wanted].map((id) => this.offers.agents.find((o) => o.id === id));
    this.levels.hidden = !chosen?.has_levels;
    this.level.ariaValueText = this.rank.value = `${this.level.value}: ${this.offers.levels[+this.level.value - 1]}`;
    this.about.textContent = (wanted ?? chosen)?.about ?? "";
  }

  /** @returns {Contestant} */
  get contestant() {
    const [offer, level] = [this.offers.agents.find(({ id }) => id === this.who.value), Number(this.level.value)];
    if (!offer) return person();
    return { agent: offer.id, level, name: offer.name, rank: offer.has_levels ? this.offers.levels[level - 1] : "" };
  }
}

/** A checkpoint's id is its run's, then `/` and its number. @param {Offer} run @param {string} id @returns {Offer[]} */
function checkpointOffer(run, id) {
  if (!id.startsWith(`${run.id}/`)) return [];
  const about = run.available ? "This run's model, as it was at that checkpoint." : run.about;
  return [{ ...run, id, about, name: `${run.name}, checkpoint ${Number(id.slice(run.id.length + 1))}` }];
}
