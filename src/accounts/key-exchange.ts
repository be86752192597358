// How a token crosses the server unread during `zombiectl login`: ECDH on P-256, HKDF-SHA-256, AES-256-GCM.
// Plain Web Crypto, since the page, the CLI and the Worker all run it.
import { decode, encode } from "jose/base64url";

export interface Sealed {
  /** The sender's one-time public key. */
  dashboard_public_key: string;
  ciphertext: string;
  nonce: string;
}

export const NONCE_BYTES = 12;
const CURVE = { name: "ECDH", namedCurve: "P-256" };
const HKDF_INFO = "m74-002-v1";

const toText = (bytes: ArrayBuffer): string => encode(new Uint8Array(bytes));
const toBytes = (text: string) => new Uint8Array(decode(text));

/** Rejects unless `publicKey` is a P-256 point, as SPKI DER in base64url. */
export async function importPublicKey(publicKey: string): Promise<CryptoKey> {
  return crypto.subtle.importKey("spki", toBytes(publicKey), CURVE, false, []);
}

async function newParty() {
  const pair = (await crypto.subtle.generateKey(CURVE, false, ["deriveBits"])) as CryptoKeyPair;
  return {
    publicKey: toText((await crypto.subtle.exportKey("spki", pair.publicKey)) as ArrayBuffer),
    async keySharedWith(otherPublicKey: string): Promise<CryptoKey> {
      const agreement = { name: "ECDH", public: await importPublicKey(otherPublicKey) };
      const bits = await crypto.subtle.deriveBits(agreement, pair.privateKey, 256);
      return crypto.subtle.deriveKey(
        { name: "HKDF", hash: "SHA-256", salt: new Uint8Array(), info: new TextEncoder().encode(HKDF_INFO) },
        await crypto.subtle.importKey("raw", bits, "HKDF", false, ["deriveKey"]),
        { name: "AES-GCM", length: 256 },
        false,
        ["encrypt", "decrypt"],
      );
    },
  };
}

/** The terminal's side: send `publicKey` to start a login, and `open` what comes back. */
export async function newRecipient(): Promise<{ publicKey: string; open(sealed: Sealed): Promise<string> }> {
  const { publicKey, keySharedWith } = await newParty();
  return {
    publicKey,
    async open({ dashboard_public_key, ciphertext, nonce }) {
      const key = await keySharedWith(dashboard_public_key);
      const text = await crypto.subtle.decrypt(
        { name: "AES-GCM", iv: toBytes(nonce) },
        key,
        toBytes(ciphertext),
      );
      return new TextDecoder().decode(text);
    },
  };
}

export async function sealFor(recipientPublicKey: string, text: string): Promise<Sealed> {
  const { publicKey, keySharedWith } = await newParty();
  const iv = crypto.getRandomValues(new Uint8Array(NONCE_BYTES));
  const key = await keySharedWith(recipientPublicKey);
  const ciphertext = await crypto.subtle.encrypt(
    { name: "AES-GCM", iv },
    key,
    new TextEncoder().encode(text),
  );
  return { dashboard_public_key: publicKey, ciphertext: toText(ciphertext), nonce: encode(iv) };
}
