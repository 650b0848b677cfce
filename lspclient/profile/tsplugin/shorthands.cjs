// Makes a rename say which half of a shorthand changes, as TypeScript does for "{size}":
// "size: NEW" for the variable and "NEW: size" for the key. "NEW" alone stands for both.
"use strict";

/** @typedef {import("typescript").LanguageService} Service */
/** @typedef {import("typescript").RenameLocation} Location */
/** @typedef {(...args: [string, number, boolean, boolean, any?]) => readonly Location[] | undefined} Rename */
/** @typedef {{place: string, name: string, isValue: boolean}} Half */

/**
 * Volar renames by several requests about generated code, and keeps the first result for
 * each place. So the halves are marked inside it, and compared across its requests.
 * @param {(location: Location) => Half | undefined} halfAt knows the shorthands that are written out in generated code.
 */
function shorthandRenames(halfAt) {
  /** @type {Map<string, Location[]>} */
  const byPlace = new Map();

  /** @param {Location} found */
  const mark = (found) => {
    const location = { ...found };
    const half = halfAt(location);
    if (half?.isValue) {
      location.prefixText = half.name + ": ";
    } else if (half) {
      location.suffixText = ": " + half.name;
    }
    const place = half?.place ?? `${location.fileName}@${location.textSpan.start}`;
    const all = [...(byPlace.get(place) ?? []), location];
    byPlace.set(place, all);
    return location;
  };

  const joinHalves = () => {
    for (const all of byPlace.values()) {
      if (all.some((location) => location.prefixText) && all.some((location) => location.suffixText)) {
        all.forEach((location) => Object.assign(location, { prefixText: undefined, suffixText: undefined }));
      }
    }
  };

  return {
    /** @type {(service: Service) => Service} */
    inside(service) {
      /** @type {Rename} */
      const findRenameLocations = (...args) => {
        const locations = service.findRenameLocations(...args)?.map(mark);
        joinHalves();
        return locations;
      };
      return { ...service, findRenameLocations };
    },
    /** @type {(service: Service) => Service} */
    outside(service) {
      /** @type {Rename} */
      const findRenameLocations = (...args) => {
        byPlace.clear();
        return service.findRenameLocations(...args);
      };
      return { ...service, findRenameLocations };
    },
  };
}

module.exports = { shorthandRenames };
