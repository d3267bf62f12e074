import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { useDrop } from "./useDrop";

interface Props {
  title: string;
  name: string;
  /** The four main cards are numbered. Those without a number stand in the workbench. */
  step?: number;
  aside?: ComponentChildren;
  onFiles?: (files: File[]) => void;
  children: ComponentChildren;
}

export function Card({ title, name, step, aside, onFiles, children }: Props) {
  const id = useId();
  const drop = useDrop(onFiles);
  const Heading = step ? "h2" : "h3";
  return (
    <section class={`card ${name}-card`} aria-labelledby={id} {...drop}>
      <div class="card-head">
        {step && (
          <span class="step" aria-hidden="true">
            {step}
          </span>
        )}
        <Heading id={id}>{title}</Heading>
        <div class="card-aside">{aside}</div>
      </div>
      {children}
    </section>
  );
}

export function Empty({ children }: { children: ComponentChildren }) {
  return <p class="empty">{children}</p>;
}
