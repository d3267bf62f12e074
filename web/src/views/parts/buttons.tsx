import { Trash2, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { attempt } from "../../state/notices";
import { moveToTrash } from "../../state/trash";
import type { TrashRecord } from "../../storage/records";

interface IconButtonProps {
  icon: LucideIcon;
  label: string;
  disabled?: boolean;
  onClick: (event: MouseEvent) => void;
}

export function IconButton({ icon: Icon, label, ...rest }: IconButtonProps) {
  return (
    <button type="button" class="icon-button" aria-label={label} title={label} {...rest}>
      <Icon />
    </button>
  );
}

/** For a button that goes when pressed: a double click must not reach the one that moves up. */
export function once(action: () => void) {
  return (event: MouseEvent) => {
    if (event.detail !== 2) action();
  };
}

interface DeleteButtonProps {
  what: string;
  store: TrashRecord["store"];
  records: { id: string }[];
  disabled?: boolean;
}

export function DeleteButton({ what, store, records, disabled }: DeleteButtonProps) {
  const onClick = once(() => attempt(() => moveToTrash(store, records, what)));
  return (
    <IconButton icon={Trash2} label={`Delete ${what}`} disabled={disabled} onClick={onClick} />
  );
}

interface FileButtonProps {
  testId?: string;
  look?: string;
  multiple?: boolean;
  /** It picks a folder, with all that is in it. */
  folder?: boolean;
  accept?: string;
  capture?: "environment";
  onFiles: (files: File[]) => void;
  children: ComponentChildren;
}

export function FileButton({
  testId,
  look = "",
  folder,
  onFiles,
  children,
  ...rest
}: FileButtonProps) {
  return (
    <label class={`button file ${look}`}>
      {children}
      <input
        type="file"
        data-testid={testId}
        {...rest}
        {...(folder && { webkitdirectory: true })}
        onChange={({ currentTarget: input }) => {
          const files = [...(input.files ?? [])];
          input.value = ""; // so that picking the same file again counts
          if (files.length > 0) onFiles(files);
        }}
      />
    </label>
  );
}

interface SegmentsProps<Key> {
  label: string;
  options: [Key, string][];
  value: Key | undefined;
  onChange: (key: Key) => void;
}

/** Radio buttons that look like one switch. */
export function Segments<Key>({ label, options, value, onChange }: SegmentsProps<Key>) {
  return (
    <div class="segments" role="radiogroup" aria-label={label}>
      {options.map(([key, title]) => (
        <label key={key}>
          <input type="radio" name={label} checked={key === value} onChange={() => onChange(key)} />
          {title}
        </label>
      ))}
    </div>
  );
}
