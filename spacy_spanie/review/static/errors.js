/** The errors page's filters. They are kept in its address. */

const filters = [...document.querySelectorAll("select")];
const place = new URLSearchParams(location.hash.slice(1));

function filter() {
  const [field, kind] = filters.map((select) => select.value);
  for (const row of document.querySelectorAll("tbody tr")) {
    const kinds = row.getAttribute("data-kinds")?.split(",") ?? [];
    const isOtherField = field && row.getAttribute("data-field") !== field;
    row.toggleAttribute("hidden", Boolean(isOtherField || (kind && !kinds.includes(kind))));
  }
  history.replaceState(null, "", `#${new URLSearchParams({ field, kind })}`);
}

for (const select of filters) {
  select.value = place.get(select.name) ?? "";
  select.onchange = filter;
}
filter();
