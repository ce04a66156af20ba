<script lang="ts" module>
const SPEAKER = "M4 9v6h4l5 4V5L8 9z";
const PATHS = {
  menu: "M4 6h16M4 12h16M4 18h16",
  board: "M8 4h8v6a4 4 0 0 1-8 0zM8 6H4q0 5 4 5M16 6h4q0 5-4 5M12 14v6M8 20h8",
  chat: "M4 5h16v11h-9l-4 4v-4H4z",
  invite: "M6 8a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0M3 20q0-5 6.5-5t6.5 5M19 7v6M16 10h6",
  sound: `${SPEAKER}M16 9q2 3 0 6M19 6q4 6 0 12`,
  silence: `${SPEAKER}M17 9l5 6M22 9l-5 6`,
  flag: "M6 21V4h13l-3 4.5 3 4.5H6",
};

export type IconName = keyof typeof PATHS;
</script>

<script lang="ts">
/** One of the page's own by name, or a skin's path data. */
const props: { name: IconName } | { path: string } = $props();
</script>

<svg viewBox="0 0 24 24" aria-hidden="true"><path d={"name" in props ? PATHS[props.name] : props.path} /></svg>

<style>
svg {
  flex: none;
  width: 1.2em;
  height: 1.2em;
  vertical-align: -0.25em;
  fill: none;
  stroke: currentColor;
  stroke-width: 2;
  stroke-linecap: round;
  stroke-linejoin: round;
}
</style>
