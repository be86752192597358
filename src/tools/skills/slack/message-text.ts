import { isContainer } from "../../../text/json.ts";

type Part = Record<string, unknown>;

/** The fields of blocks, attachments and their elements that a reader sees, in reading order. */
const SHOWN_FIELDS = `pretext author_name title title_link label text value alt_text description url image_url
  fields elements rows blocks message_blocks message accessory actions footer`.split(/\s+/);
const INLINE_CONTAINERS = ["rich_text_section", "rich_text_preformatted", "rich_text_quote"];

/** All that a Slack message shows, as text. Alerting bots often leave `text` empty, or put only a heading in it. */
export function textOfMessage(message: unknown): string {
  const { text, blocks, attachments, files }: Part = isContainer(message) ? message : {};
  const said = typeof text === "string" ? text : "";
  // Slack derives `text` from the rich text that a person typed, so that would only repeat it.
  const isTyped = (block: Part): boolean =>
    block.type === "rich_text" && said !== "" && !(message as Part).bot_id;
  const shown = [
    ...partsOf(blocks)
      .filter((block) => !isTyped(block))
      .flatMap(linesOf),
    ...partsOf(attachments).flatMap((attachment) => {
      const lines = linesOf(attachment);
      return lines.length > 0 ? lines : linesOf(attachment.fallback);
    }),
    ...partsOf(files).map(describeFile),
  ];
  return (shown.includes(said) ? shown : [said, ...shown]).filter(Boolean).join("\n");
}

export function unescapeEntities(text: string): string {
  return text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
}

/** Text as its writer typed it, before Slack escaped it and marked its links. A mention keeps its id. */
export function asTyped(text: string): string {
  const unlinked = text.replace(/<([a-z]+:[^<>|]+)(?:\|([^<>]*))?>/g, (_, url: string, label = url) =>
    url.endsWith(label) ? label : `${label} (${url})`,
  );
  return unescapeEntities(unlinked);
}

function partsOf(list: unknown): Part[] {
  return Array.isArray(list) ? list.filter(isContainer) : [];
}

function linesOf(value: unknown): string[] {
  if (typeof value === "string") return value ? [value] : [];
  if (Array.isArray(value)) return value.flatMap(linesOf);
  if (!isContainer(value)) return [];
  if (INLINE_CONTAINERS.includes(scalar(value.type)))
    return [partsOf(value.elements).map(inlineText).join("")];
  // A button's `value` is for its app, and is not shown.
  const fields = SHOWN_FIELDS.filter((field) => field !== "value" || value.type === undefined);
  const lines = fields.flatMap((field) => linesOf(value[field]));
  const isUnread = lines.length === 0 && value.block_id !== undefined && value.type !== "divider";
  return isUnread ? [`[a ${scalar(value.type)} block, which has no text]`] : lines;
}

function inlineText(element: Part): string {
  const [text, url] = [scalar(element.text), scalar(element.url)];
  if (url) return text ? `<${url}|${text}>` : `<${url}>`;
  if (element.user_id) return `<@${scalar(element.user_id)}>`;
  if (element.channel_id) return `<#${scalar(element.channel_id)}>`;
  if (element.type === "emoji") return `:${scalar(element.name)}:`;
  return text || scalar(element.fallback ?? element.range ?? element.usergroup_id ?? element.value);
}

function describeFile(file: Part): string {
  const facts = [file.name ?? file.title, file.mimetype, file.permalink]
    .map(scalar)
    .filter(Boolean)
    .join(", ");
  const preview = scalar(file.plain_text ?? file.preview);
  return preview ? `[file: ${facts}. It begins:]\n${preview}` : `[file: ${facts}. Its content is not shown.]`;
}

function scalar(value: unknown): string {
  return typeof value === "string" ? value : "";
}
