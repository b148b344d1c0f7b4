/** Talking to the desk. */

const RETRY_MS = 700;

/** The desk answered, and said no. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {string} path
 * @param {object} [body] JSON, or a form.
 * @param {string} [method]
 * @returns {Promise<any>}
 */
export async function ask(path, body, method = body ? "POST" : "GET") {
  const isJson = body && !(body instanceof FormData);
  const reply = await fetch(`api/${path}`, {
    method,
    body: isJson ? JSON.stringify(body) : body,
    headers: isJson ? { "Content-Type": "application/json" } : {},
  });
  if (reply.ok) return reply.json();
  const { error } = await reply.json().catch(() => ({}));
  throw new Refusal(reply.status, error ?? reply.statusText);
}

/**
 * Ask until the desk answers, so that an edit outlasts a restart.
 * @param {string} path
 * @param {object} [body]
 * @param {() => void} [onRetry]
 */
export async function insist(path, body, onRetry) {
  for (;;) {
    try {
      return await ask(path, body);
    } catch (error) {
      if (error instanceof Refusal && error.status !== 503) throw error;
    }
    onRetry?.();
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}
