export async function post(route, body) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const reply = await fetch(`/api/${route}`, options).catch(() => {
    throw new Error("Cannot reach rowmill. Is `rowmill serve` still running?");
  });
  if (!reply.ok) throw new Error((await reply.json()).detail);
  return reply;
}

export const call = async (route, body) => (await post(route, body)).json();

export function base64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",").at(-1));
    reader.onerror = () => reject(new Error("The file cannot be read."));
    reader.readAsDataURL(blob);
  });
}
