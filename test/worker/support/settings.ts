/** The deployment under test. Its model costs $1 per million tokens in, and $4 out. */
export const SETTINGS = {
  MASTER_KEY_1: `${"A".repeat(43)}=`,
  AUTH_SECRET: "test-auth-secret-of-at-least-32-characters",
  SETUP_SECRET: "test-setup-secret",
  APPROVAL_SECRET: "test-approval-secret",
  OPEN_SIGNUP: "true",
  PLATFORM_PROVIDER: "scripted",
  PLATFORM_BASE_URL: "https://model.test/v1",
  PLATFORM_API_KEY: "platform-model-key-7f3a",
  PLATFORM_MODEL: "scripted-1",
  PLATFORM_INPUT_PRICE: "1",
  PLATFORM_OUTPUT_PRICE: "4",
};
