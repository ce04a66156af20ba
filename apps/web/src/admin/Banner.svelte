<script lang="ts">
const { text, close }: { text: string; close(): void } = $props();
</script>

<div role="alert">
  <p>{text}</p>
  <button type="button" onclick={close}>Close</button>
</div>

<style>
div {
  display: flex;
  gap: 14px;
  align-items: center;
  padding: 8px 8px 8px 16px;
  border-radius: 9px;
  background: #a32a3a;
  font-weight: 700;
  pointer-events: auto;
}

p {
  overflow-wrap: anywhere;
}

button {
  background: #0005;
}
</style>
