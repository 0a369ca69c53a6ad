// The part of a form that says who plays.

/** @import {Contestant, Offer, Offers, Strength} from "./types.js" */
import { field, fill, html } from "./dom.js";
import { advice, levelLike, rankOf, topOf } from "./levels.js";
import { preferences } from "./storage.js";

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
  const marks = one.rank === two.rank ? [1, 2] : [one, two].map(({ rank }) => `at ${rank.split(",")[0].toLowerCase()}`);
  return [
    { ...one, name: `${name} ${marks[0]}` },
    { ...two, name: `${name} ${marks[1]}` },
  ];
}

/** One seat: a person, or an agent and its level. */
export class SeatField {
  /** @param {string} label @param {string | null} agent @param {Strength | null} strength Null to have one suggested. */
  constructor(label, agent, strength = null) {
    /** What was asked for. It comes back if the options change to ones that it can play. */
    this.wanted = agent ?? PERSON;
    this.strength = strength;
    /** @type {Offer[]} */
    this.offers = [];
    this.who = html("select", { "aria-label": label });
    this.level = html("input", { type: "range", min: 1, "aria-label": `${label}: level` });
    this.rank = html("output");
    this.levels = html("div", { class: "level" }, this.level, this.rank);
    this.about = html("small");
    this.rating = html("small", { class: "rating" });
    const row = field(label, this.who);
    this.element = html("div", { class: "seat" }, row, this.levels, this.about, this.rating);
    this.who.addEventListener("change", () => {
      this.wanted = this.who.value;
      this.explain();
    });
    this.level.addEventListener("input", () => {
      this.strength = { level: Number(this.level.value), top: Number(this.level.max) };
      this.explain();
    });
  }

  /** @param {Offers} offers */
  offer(offers) {
    const agents = (this.offers = offers.agents.flatMap((offer) => [offer, ...checkpointOffer(offer, this.wanted)]));
    const options = agents.map(({ id, name, available }) => html("option", { value: id, disabled: !available }, name));
    fill(this.who, html("option", { value: PERSON }, "A person at this screen"), ...options);
    const usable = agents.filter(({ available }) => available).map(({ id }) => id);
    this.who.value = [PERSON, ...usable].includes(this.wanted) ? this.wanted : usable[0];
    this.explain();
  }

  explain() {
    const [chosen, wanted] = [this.who.value, this.wanted].map((id) => this.offers.find((offer) => offer.id === id));
    const advised = chosen && advice(chosen);
    this.about.textContent = (wanted ?? chosen)?.about ?? "";
    this.rating.textContent = advised ? `${advised.text} Your match is ${advised.name}.` : "";
    this.levels.hidden = !chosen?.levels.length;
    if (!chosen) return;
    const suggested = this.strength ? null : (advised?.level ?? chosen.level);
    const level = suggested ?? levelLike(chosen, this.strength ?? preferences);
    [this.level.max, this.level.value] = [String(topOf(chosen)), String(level)];
    this.level.ariaValueText = this.rank.value = rankOf(chosen, level);
  }

  /** @returns {Contestant} */
  get contestant() {
    const offer = this.offers.find(({ id }) => id === this.who.value);
    return offer ? seated(offer, Number(this.level.value)) : person();
  }
}

/** @param {Offer} offer @param {number} level @returns {Contestant} */
export function seated(offer, level) {
  return { agent: offer.id, level, top: topOf(offer), name: offer.name, rank: rankOf(offer, level) };
}

/** A checkpoint's id is its run's, then `/` and its number. @param {Offer} run @param {string} id @returns {Offer[]} */
function checkpointOffer(run, id) {
  if (!id.startsWith(`${run.id}/`)) return [];
  const about = run.available ? "This run's model, as it was at that checkpoint." : run.about;
  return [{ ...run, id, about, name: `${run.name}, checkpoint ${Number(id.slice(run.id.length + 1))}` }];
}
