import type { Signal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";

/** A ref for an element. The signal says whether any of it is in the window. */
export function useInView(inView: Signal<boolean>) {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => {
      inView.value = entries[entries.length - 1].isIntersecting;
    });
    if (element.current) observer.observe(element.current);
    return () => {
      observer.disconnect();
      inView.value = false;
    };
  }, []);
  return element;
}
